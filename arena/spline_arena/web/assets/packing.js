// Makes one upload of whatever was dropped or chosen. A folder, or several files, become a tar file.

const TAR_BLOCK = 512;
const utf8 = (text) => new TextEncoder().encode(text);

// Its message is a sentence for the reader.
class CannotPack extends Error {}

function tarHeader(name, size, kind, modified) {
  const header = new Uint8Array(TAR_BLOCK);
  const put = (place, text) => header.set(utf8(text), place);
  const octal = (number, width) => Math.floor(number).toString(8).padStart(width, "0");
  put(0, name);
  put(100, octal(0o644, 7));
  put(124, octal(size, 11));
  put(136, octal(Math.max(modified, 0) / 1000, 11));
  put(148, " ".repeat(8));
  put(156, kind);
  put(257, "ustar  ");
  put(148, `${octal(header.reduce((sum, byte) => sum + byte), 6)}\0`);
  return header;
}

// Every path goes in a GNU long-name member, which holds any length. The browser reads no file until it sends it.
function tarOf(files) {
  const padded = (part, size) => [part, new Uint8Array(-size & (TAR_BLOCK - 1))];
  const members = files.flatMap(({ path, file }) => {
    const name = utf8(`${path}\0`);
    return [
      tarHeader("././@LongLink", name.length, "L", 0),
      ...padded(name, name.length),
      tarHeader("file", file.size, "0", file.lastModified),
      ...padded(file, file.size),
    ];
  });
  return new Blob([...members, new Uint8Array(2 * TAR_BLOCK)]);
}

// The server would leave out the same: .git, caches and virtual environments.
function withoutClutter(files) {
  const { names, marks, config } = run.clutter;
  const folderOf = ({ path }) => path.slice(0, path.lastIndexOf("/") + 1);
  const holding = (wanted) => files.filter(({ file }) => wanted.includes(file.name)).map(folderOf);
  const engines = holding([config]);
  const marked = holding(marks).filter((folder) => !engines.includes(folder));
  const isClutter = (path) => path.split("/").some((part) => names.includes(part)) || marked.some((folder) => path.startsWith(folder));
  return files.filter(({ path }) => !isClutter(path));
}

async function filesIn(item) {
  if (item.isFile) return [{ path: item.fullPath.slice(1), file: await new Promise((got, failed) => item.file(got, failed)) }];
  if (run.clutter.names.includes(item.name)) return [];
  const reader = item.createReader();
  let files = [];
  // A folder is listed some at a time, and an empty list is its end.
  for (let some; (some = await new Promise((got, failed) => reader.readEntries(got, failed))).length; ) {
    files = files.concat(...(await Promise.all(some.map(filesIn))));
  }
  return files;
}

const filesChosen = (list) => [...list].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

async function filesDropped(transfer) {
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return items.length ? (await Promise.all(items.map(filesIn))).flat() : filesChosen(transfer.files);
}

function asOneUpload(all) {
  if (all.length === 1 && !all[0].path.includes("/")) return all[0].file;
  const files = withoutClutter(all);
  if (!files.length) throw new CannotPack("That holds no file to hand in.");
  if (files.length > run.mostFiles) throw new CannotPack(`That is ${count(files.length)} files, and the limit is ${count(run.mostFiles)}.`);
  const tops = new Set(files.map(({ path }) => path.split("/")[0]));
  return new File([tarOf(files)], `${tops.size === 1 ? [...tops][0] : "files"}.tar`);
}

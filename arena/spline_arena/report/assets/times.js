// Every time on a page is shown in the reader's own zone, whichever it was stored in.

const TIME_FORMATS = {
  "in-full": { weekday: "long", day: "numeric", month: "long", year: "numeric", hour: "numeric", minute: "numeric", timeZoneName: "short" },
  "to-the-second": { dateStyle: "medium", timeStyle: "medium" },
  "": { dateStyle: "medium", timeStyle: "short" },
};
const inOwnZone = (time, format) => new Date(time).toLocaleString(undefined, TIME_FORMATS[format]);

function showTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = inOwnZone(time.dateTime, time.className);
}

showTimes();

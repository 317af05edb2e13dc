import re
import zipfile

from playwright.sync_api import expect

from support.browser import covered_controls, fits_its_window, troubles_of
from support.cli import arena
from support.hosting import documented_proxy_settings, hosting, links_of, needs_a_sandbox, new_contest
from support.leagues import frozen_files, submission
from support.server import behind_nginx


@needs_a_sandbox
def test_an_entrant_hands_in_and_follows_its_engine_on_a_phone_behind_a_proxy(tab, tmp_path):
    roster = "id,name,alias\ns1,First Label,ant\n"
    contest = new_contest(tmp_path, roster, deadline="2999-01-01T12:00:00+00:00", limit={"movetime": "2s"})
    long_name = f"data/{'é' * 70}.txt"
    files = {long_name: "x" * 1_500_000, ".git/HEAD": "", "env/pyvenv.cfg": "", "env/big": ""}
    bot = submission(tmp_path / "my bot", files=files)
    phone = tab.context.browser.new_context(viewport={"width": 360, "height": 700}, timezone_id="Asia/Tokyo").new_page()
    with (
        hosting(contest) as server,
        behind_nginx(server, tmp_path, "/ai", documented_proxy_settings()) as url,
        troubles_of(phone, url) as troubles,
    ):
        link = links_of(contest, url)["s1"]
        referrers = []
        phone.on("request", lambda request: referrers.append(request.headers.get("referer")))
        phone.goto(link)
        expect(phone.locator("#hand-in time")).to_contain_text("9:00 PM")

        with phone.expect_download() as download:
            phone.get_by_role("link", name="Python", exact=True).click()
        download.value.save_as(starter := tmp_path / download.value.suggested_filename)
        assert "movetime: 2000ms" in zipfile.ZipFile(starter).read("bot/arena.yaml").decode()

        phone.locator("#file").set_input_files({"name": "essay.pdf", "mimeType": "application/pdf", "buffer": b"x"})
        expect(phone.locator("#receipt")).to_contain_text("Not handed in. essay.pdf cannot be taken")
        assert "415" in troubles.pop()

        phone.locator("#folder").set_input_files(bot)
        expect(phone.locator("#receipt")).to_contain_text("Hand-in 1, my bot.tar, was received")
        expect(phone.locator("#hand-in-1 .badge")).to_have_text("accepted")
        assert frozen_files(contest, "ant-v1") == ["arena.yaml", "bot.py", long_name]
        expect(phone.locator(".headline")).to_contain_text("has rank 1")
        expect(phone.locator("#game-list a").first).to_contain_text("ant-v1")
        expect(phone.locator("#permalink")).to_have_attribute("href", re.compile(r"^\.\./runs/contest#game="))
        assert fits_its_window(phone)

        assert "ant-v2" in arena("submit", starter, link).stdout
        expect(phone.locator("#hand-in-1")).to_contain_text("ant-v2 counts in its place")
        phone.locator("#hand-in-1").get_by_role("button", name="Make this one count").click()
        expect(phone.locator("#hand-in-1")).to_contain_text("the version that counts")
        with phone.expect_download() as download:
            phone.locator("#hand-in-2").get_by_role("button", name="Download").click()
        assert download.value.path().read_bytes() == starter.read_bytes()
        assert covered_controls(phone) == []
        phone.get_by_role("link", name="The table").click()
        expect(phone.locator("#ratings")).to_contain_text("ant-v1")
        assert not any(referrers)
        phone.goto("about:blank")
    phone.context.close()

from playwright.sync_api import expect

from tests.engine.loopback import run_verso, save_model, serving_hub
from tests.site.actions import create_administrator


def test_the_menu_follows_the_source_language_without_the_hub_or_torch(serve, page, tmp_path):
    with serving_hub() as hub:
        site = {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "0"}
        server = serve(**site, no_proxy="127.0.0.1")
        create_administrator(page, server)
        source, target = page.get_by_label("From", exact=True), page.get_by_label("To", exact=True)
        expect(target.get_by_role("option", name="Korean")).to_be_enabled()
        assert hub.asked == []

        save_model(server.home / "models" / "de-en")
        hub.hangs_up = True
        run_verso(hub, server.home, "models", "pull", "en-ko")
    page.reload()
    target.select_option("English")
    source.select_option("Chinese (Simplified)")

    expect(target.get_by_role("option", name="Korean")).to_have_count(0)
    expect(target.get_by_role("option", name="English")).to_be_disabled()
    expect(target).to_have_value("")
    source.select_option("German")
    expect(target.get_by_role("option", name="English")).to_be_enabled()
    assert "libtorch" not in str(server.services("server.web")[0].memory_maps())

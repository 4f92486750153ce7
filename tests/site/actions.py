"""What a person does in the browser."""

from tests.site.server import PASSWORD


def create_administrator(page, server):
    page.goto(server.setup_link)
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create administrator").click()
    page.get_by_role("heading", name="Translate documents").wait_for()


def sign_in(page, name="admin"):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("heading", name="Translate documents").wait_for()


def translate(page, paths):
    page.locator("[type=file]").set_input_files(paths)
    page.get_by_label("To", exact=True).select_option("German")
    page.get_by_role("button", name="Translate").click()


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path

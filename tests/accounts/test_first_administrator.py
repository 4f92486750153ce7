import pytest

from accounts import setup
from accounts.models import User

pytestmark = pytest.mark.django_db


def follow(client, token, name="first", password="plum-river-lantern"):
    return client.post(f"/setup/{token}/", {"username": name, "password1": password, "password2": password})


def test_the_link_works_once(client):
    token = setup.issue_token()

    assert follow(client, token).status_code == 302
    assert follow(client, token, "second").status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert setup.issue_token() is None


def test_only_the_latest_link_works(client):
    old = setup.issue_token()
    setup.issue_token()

    assert follow(client, old).status_code == follow(client, "guess").status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_refused_and_the_link_still_works(client):
    token = setup.issue_token()

    assert "too common" in follow(client, token, password="password").text
    assert follow(client, token).status_code == 302


def test_the_administrator_can_add_a_person_who_can_sign_in(client):
    follow(client, setup.issue_token())
    passwords = dict.fromkeys(("password1", "password2"), "quiet-harbour-fig")

    client.post("/admin/accounts/user/add/", {"username": "second", "usable_password": "true", **passwords})

    assert client.login(username="second", password="quiet-harbour-fig")
    assert client.get("/admin/").status_code == 302

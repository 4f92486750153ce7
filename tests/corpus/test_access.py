import pytest
from django.contrib.auth.models import Permission

from accounts.models import User
from corpus import glossaries, memories
from corpus.corrections import record_correction
from corpus.models import Glossary
from tests.corpus.actions import EN_DE, glossary_of, memory_of, offered, recalled, terms_for
from tests.formats.exchange.files import unit

every_kind = pytest.mark.parametrize("kind", ["glossary", "memory"])


def make(kind, owner, is_shared=False):
    if kind == "glossary":
        return glossary_of(owner, is_shared, secret="geheim")
    return memory_of(owner, unit(en="secret", de="geheim"), is_shared=is_shared)


def reaches(user):
    return bool(terms_for(user) or recalled(user, "secret") or offered(user, "secrets"))


def reads(client, resource):
    url = resource.get_absolute_url()
    export = "export.csv" if isinstance(resource, Glossary) else "export.tmx"
    return {client.get(url).status_code, client.get(url + export).status_code}


def changes(client, resource):
    if isinstance(resource, Glossary):
        paths = ["entries/", f"entries/{glossaries.entries(resource).get().pk}/remove/"]
    else:
        paths = [f"entries/{memories.entries(resource).get().pk}/remove/"]
        paths += [f"imports/{resource.imports.get().pk}/remove/"]
    url = resource.get_absolute_url()
    return {client.post(url + path).status_code for path in [*paths, "import/", "share/", "delete/"]}


def share(client, resource, answer="yes"):
    return client.post(f"{resource.get_absolute_url()}share/", {"shared": answer})


@every_kind
@pytest.mark.parametrize("is_superuser", [False, True])
def test_nobody_else_can_see_use_or_touch_what_is_personal(client, anna, kind, is_superuser):
    resource = make(kind, anna)
    other = User.objects.create_user("other", is_superuser=is_superuser, is_staff=is_superuser)
    client.force_login(other)

    assert reads(client, resource) | changes(client, resource) == {404}
    assert client.post(f"{resource.get_absolute_url()}use/").status_code == 404
    assert resource.name not in client.get("/glossaries/").text + client.get("/memories/").text
    assert (reaches(anna), reaches(other)) == (True, False)


@every_kind
def test_a_visitor_must_sign_in_even_for_what_is_shared(client, admin, kind):
    resource = make(kind, admin, is_shared=True)

    assert reads(client, resource) | changes(client, resource) == {302}
    assert reaches(admin)


@every_kind
def test_everyone_reads_and_uses_what_is_shared_but_cannot_change_it(client, anna, admin, kind):
    resource = make(kind, admin, is_shared=True)

    assert (reads(client, resource), changes(client, resource), reaches(anna)) == ({200}, {404}, True)
    assert "Remove" not in client.get(resource.get_absolute_url()).text


@every_kind
def test_sharing_needs_the_permission_and_can_be_taken_back(client, anna, admin, kind):
    resource = make(kind, anna)
    assert (share(client, resource).status_code, reaches(admin)) == (403, False)

    anna.user_permissions.add(Permission.objects.get(codename="share_with_everyone"))
    share(client, resource)
    assert reaches(admin)

    share(client, resource, "no")
    assert not reaches(admin)


@every_kind
def test_an_administrator_who_withdraws_a_shared_one_no_longer_sees_it(client, anna, admin, kind):
    resource = make(kind, anna, is_shared=True)
    client.force_login(admin)

    share(client, resource, "no")

    assert (reads(client, resource), reaches(anna)) == ({404}, True)


@every_kind
def test_switching_off_concerns_one_person(client, anna, admin, kind):
    url = f"{make(kind, admin, is_shared=True).get_absolute_url()}use/"

    client.post(url, {"used": "no"})
    assert (reaches(anna), reaches(admin)) == (False, True)

    client.post(url, {"used": "yes"})
    assert reaches(anna)


def test_corrections_cannot_be_shared(client, anna, admin):
    memory = record_correction(admin, EN_DE, "secret", "geheim").shelf.memory
    client.force_login(admin)

    assert (share(client, memory).status_code, reaches(anna)) == (403, False)


@every_kind
def test_an_entry_cannot_be_removed_through_ones_own_address(client, anna, admin, kind):
    actions = glossaries if kind == "glossary" else memories
    theirs = actions.entries(make(kind, admin)).get()

    response = client.post(f"{make(kind, anna).get_absolute_url()}entries/{theirs.pk}/remove/")

    assert (response.status_code, reaches(admin)) == (404, True)

import pytest
from django.core.files.base import ContentFile

from accounts.models import User
from corpus import sharing
from corpus.corrections import record_correction
from documents import batches
from documents.models import Batch
from tests.corpus.actions import EN_DE, glossary_of, memory_of, work
from tests.formats.exchange.files import unit

pytestmark = pytest.mark.django_db
DOOR = "Please close the door."
BY_THE_MODEL = "Pléeáasée clóosée thée dóoóor."


@pytest.fixture
def anna(settings):
    settings.VERSO_MODEL = "pseudo"
    return User.objects.create_user("anna")


@pytest.fixture
def admin():
    return User.objects.create_superuser("admin")


def translation_for(owner, text=DOOR):
    batch = Batch(owner=owner, source="en", target="de")
    batches.submit(batch, [batches.Upload("a.txt", ContentFile(text.encode()))])
    work()
    return batch.documents.get().result_path.read_text(encoding="utf-8")


def test_a_glossary_steers_only_the_jobs_of_those_who_may_see_it(anna, admin):
    glossary_of(anna, door="Tür")

    assert "Tür" in translation_for(anna)
    assert translation_for(admin) == BY_THE_MODEL


def test_a_memory_steers_only_the_jobs_of_those_who_may_see_it(anna, admin):
    memory_of(anna, unit(en=DOOR, de="Tür zu!"))

    assert translation_for(anna, f"Stop. {DOOR}") == "Stóop. Tür zu!"
    assert translation_for(admin) == BY_THE_MODEL


def test_a_glossary_that_is_withdrawn_is_not_served_from_the_cache(anna, admin):
    glossary = glossary_of(admin, is_shared=True, door="Tür")
    assert "Tür" in translation_for(anna)

    sharing.set_shared(glossary, False, by=admin)

    assert translation_for(anna) == BY_THE_MODEL


def test_a_personal_term_outranks_a_shared_one(anna, admin):
    glossary_of(anna, door="Pforte")
    glossary_of(admin, is_shared=True, door="Tür")

    assert ("Pforte" in translation_for(anna), "Tür" in translation_for(admin)) == (True, True)


def test_a_correction_is_used_from_then_on(anna):
    assert translation_for(anna) == BY_THE_MODEL

    record_correction(anna, EN_DE, DOOR, "Tür zu!")

    assert translation_for(anna) == "Tür zu!"

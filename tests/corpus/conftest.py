import pytest

from accounts.models import User


@pytest.fixture
def anna(db, client):
    """She is signed in."""
    user = User.objects.create_user("anna")
    client.force_login(user)
    return user


@pytest.fixture
def admin(db):
    return User.objects.create_superuser("admin")

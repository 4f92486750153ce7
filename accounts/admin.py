from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest

from accounts.models import User

admin.site.site_header = admin.site.site_title = "Verso"


@admin.register(User)
class PeopleAdmin(UserAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """People are made inactive instead. The page that confirms a deletion would list their files."""
        return False

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRefresh


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in user unless it says otherwise."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> HttpResponse:  # type: ignore[override]
        if "HX-Request" in request.headers:  # htmx would put the sign-in page inside the old page.
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)

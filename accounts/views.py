from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters

from accounts import setup
from accounts.forms import AdministratorForm


@login_not_required
@sensitive_post_parameters()
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not setup.is_open(token):
        return render(request, "accounts/link_spent.html", status=404)
    form = AdministratorForm(request.POST or None)
    if form.is_valid() and setup.create_administrator(token, form.save(commit=False)):
        login(request, form.instance)
        return redirect("home")
    return render(request, "accounts/set_up.html", {"form": form})


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."

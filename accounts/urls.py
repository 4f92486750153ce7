from django.contrib.auth import views as auth
from django.urls import path

from accounts import views

urlpatterns = [
    path("setup/<str:token>/", views.set_up, name="set-up"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("password/", views.ChangePassword.as_view(), name="password"),
]

from django.urls import path

from games.pages import lesson, rules, sharing

urlpatterns = [
    path("rules/", rules.rules, name="rules"),
    path("lesson/", lesson.lesson, name="lesson"),
    path("matches/<uuid:id>/shared/", sharing.shared_pad, name="shared-pad"),
]

from django.urls import path

from games.pages import lesson, replay, rules, sharing

urlpatterns = [
    path("rules/", rules.rules, name="rules"),
    path("lesson/", lesson.lesson, name="lesson"),
    path("matches/<uuid:id>/replay/", replay.replay, name="replay"),
    path("matches/<uuid:id>/shared/", sharing.shared_pad, name="shared-pad"),
]

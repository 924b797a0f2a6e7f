from django.urls import path

from games.learning.pages import lesson, rules
from games.paper.pages import sharing

urlpatterns = [
    path("rules/", rules.rules, name="rules"),
    path("lesson/", lesson.lesson, name="lesson"),
    path("matches/<uuid:id>/shared/", sharing.shared_pad, name="shared-pad"),
]

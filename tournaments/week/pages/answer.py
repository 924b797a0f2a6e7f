"""The page opened by a reminder's Yes and No links. A key in its URL replaces signing in."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.accounts.pages.sessions import shows_and_takes_a_form
from games.web.pages import refusal_page
from games.web.refusals import RefusalError
from tournaments.week.queries.replies import answers_to, holder_of_key, takes_replies
from tournaments.week.services import replies

_ANSWERS = {"yes": True, "no": False}


@never_cache
@shows_and_takes_a_form
def answer(request: HttpRequest, id: int, key: str) -> HttpResponse:
    """Show the question, and store an answer only on a POST, since mail scanners fetch links.

    A script on the page posts the answer that was tapped in the reminder.
    """
    try:
        night, member = holder_of_key(id, key)
        if (given := request.POST.get("coming", "")) in _ANSWERS:
            replies.answer(night, _ANSWERS[given], by=member.player)
            return redirect(request.path)
    except RefusalError as refusal:
        return refusal_page(request, refusal)
    context = {
        "night": night,
        "member": member,
        "is_open": takes_replies(night),
        "coming": answers_to(night).get(member.player_id),
        "chosen": request.GET.get("coming"),
    }
    return render(request, "week/answer.html", context)

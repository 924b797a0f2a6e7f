"""Where each released name lives now. A program that uses the old one keeps working.

A row may name a module or package, something in a module, or a class's attribute. Rows chain, so a name that
moves twice needs only a second row.
"""

from sgtmajor import _forwarding

OLD_PATHS: dict[str, str] = {
    # games
    "games.accounts.admin.UserAdmin": "sgtmajor.admin.users.UserAdmin",
    "games.accounts.api.views.MeView": "sgtmajor.site.me.MeView",
    "games.admin": "sgtmajor.admin.matches",
    "games.api.matches": "sgtmajor.site.matches",
    "games.api.play.MoveView": "sgtmajor.site.matches.MoveView",
    "games.pages.matches": "sgtmajor.site.pages.matches",
    "games.pages.replay.replay": "sgtmajor.site.pages.replay.replay",
    "games.rest": "games.web.rest",
    "games.pages.reading": "games.web.reading",
    "games.admin_base": "games.web.admin",
    "games.pages.accounts": "sgtmajor.site.pages.accounts",
    "games.services.clocks.take_turn": "games.services.locks.hold_lock",
    # games.rules
    # bots
    "bots.api.matches.HintView": "bots.api.hints.HintView",
    "bots.api.matches.MatchViewSet": "sgtmajor.site.matches.MatchViewSet",
    "bots.api.matches.MoveView": "sgtmajor.site.matches.MoveView",
    "bots.pages.new_match": "sgtmajor.site.pages.matches.new_match",
    "bots.runner.answers.Answer": "bots.kinds.webhook.WebhookAnswer",
    "bots.runner.answers.judge": "bots.kinds.webhook.judge",
    "bots.runner.table.Lapse": "bots.runner.table.TurnFault",
    "bots.services.checks.POLLED_WITHIN": "bots.kinds.polling.POLLED_WITHIN",
    "bots.services.admission.WANDERED_OFF": "bots.services.admission.IDLE_AFTER",
    # bots.strategies
    "bots.strategies.kernel.table.BURIER": "bots.strategies.kernel.table.LAST_DISCARDER",
    "bots.strategies.kernel.table.ON_TABLE": "bots.strategies.kernel.table.IN_TRICK",
    "bots.strategies.kernel.table.QUIRKS": "bots.strategies.kernel.table.BIASES",
    "bots.strategies.kernel.policy.QUIRK": "bots.strategies.kernel.policy.BIAS_STEP",
    "bots.strategies.luck.WHIM": "bots.strategies.luck.CHOICE_NOISE",
    # tournaments
    "tournaments.standings.ladder.ANCHOR": "tournaments.standings.fitting.ANCHOR",
    "tournaments.admin.matches": "sgtmajor.admin.matches",
    "tournaments.api.matches.MatchViewSet": "sgtmajor.site.matches.MatchViewSet",
    "tournaments.api.matches.TournamentMatchFilter": "sgtmajor.site.matches.MatchFilter",
    "tournaments.services.results.luck.play_is_waiting": "bots.services.analysis.play_is_waiting",
    "tournaments.services.results.luck.BATCH": "bots.services.analysis.BATCH",
    "tournaments.services.results.luck.BATCH_DURING_PLAY": "bots.services.analysis.BATCH_DURING_PLAY",
    "tournaments.services.results.luck.TIME_TO_MEASURE": "bots.services.analysis.TIME_TO_RUN",
    "tournaments.services.arena.FILLERS": "tournaments.services.arena.seating.FILLERS",
    "tournaments.services.arena.MATCHES_AHEAD": "tournaments.services.arena.seating.MATCHES_AHEAD",
    "tournaments.services.schedules": "tournaments.services.arena.schedules",
    "tournaments.services.demo": "tournaments.services.arena.demo",
    "tournaments.services.clubs": "tournaments.services.club.clubs",
    "tournaments.services.members": "tournaments.services.club.members",
    "tournaments.services.merging": "tournaments.services.club.merging",
    "tournaments.services.attendance": "tournaments.services.club.attendance",
    "tournaments.services.sittings": "tournaments.services.club.sittings",
    "tournaments.services.online": "tournaments.services.club.online_tables",
    "tournaments.services.directing": "tournaments.services.club.desk",
    "tournaments.services.abandoning": "tournaments.services.club.abandoned_tables",
    "tournaments.services.imports": "tournaments.services.club.imports",
    "tournaments.services.collecting": "tournaments.services.results.played_matches",
    "tournaments.services.reports": "tournaments.services.results.paper_scores",
    "tournaments.services.tallies": "tournaments.services.results.tallies",
    "tournaments.services.penalties": "tournaments.services.results.penalties",
    "tournaments.services.luck": "tournaments.services.results.luck",
    "tournaments.services.terms": "tournaments.services.event_settings",
    "tournaments.services.arena.complete_field": "tournaments.services.arena.seating.complete_field",
    "tournaments.services.arena.draw_ahead": "tournaments.services.arena.seating.draw_ahead",
    "tournaments.services.arena.stand_in_for": "tournaments.services.arena.seating.stand_in_for",
    "tournaments.seating.field.SEATS": "tournaments.seating.field.TABLE_SIZE",
    "tournaments.services.club.sittings.Wishes": "tournaments.services.club.sittings.SeatingOptions",
    # sgtmajor
    "sgtmajor.site.closing.ClosingSerializer": "sgtmajor.site.me.ClosingSerializer",
    "sgtmajor.site.closing.MeView": "sgtmajor.site.me.MeView",
    "sgtmajor.site.matches.MatchViewSet.seats_changed": "bots.services.matches.seats_changed",
}

_forwarding.install(OLD_PATHS)

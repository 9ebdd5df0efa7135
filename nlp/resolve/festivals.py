"""Which day a festival's name means, where that depends on the place."""

from datetime import date

from cronpro.core.errors import Text
from cronpro.core.schedule import festivals, zones
from cronpro.nlp.clauses.values import Dates, Holiday
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import labels

_ELSEWHERE = {
    ("thanksgiving", "CA"): "canadian_thanksgiving",
    ("mother", "GB"): "mothering",
    ("mother", "IE"): "mothering",
}
_OTHER_FATHERS_DAYS = ("AU", "NZ", "TW", "DE", "ES", "IT", "BR")
_AMERICAN = {"us_labor": ("US", "CA"), "us_independence": ("US",)}
_COUNTRIES_OFFERED = 3


def settled(spec: Dates, context: Context) -> Dates:
    question = labels.which_day(spec.extent, context)
    if spec.nth or (spec.monthdays and not spec.months):
        context.ask("which_day", question, spec.extent)  # The last day of the break
    if spec.holiday:
        return spec._replace(holiday=None, festival=_from_library(spec, spec.holiday, context))
    if spec.festival == "little_year":
        choices = [
            (Text("lunar 12/23", "腊月廿三（北方）"), "little_year_north"),
            (Text("lunar 12/24", "腊月廿四（南方）"), "little_year_south"),
        ]
        return spec._replace(festival=context.choose("which_day", question, choices, spec.extent))
    if spec.calendar:
        return spec
    key, country = spec.festival or "", zones.country_of(context.timezone) or ""
    if country not in _AMERICAN.get(key, (country,)) or (key == "father" and country in _OTHER_FATHERS_DAYS):
        context.choose(
            "which_day", question, [(Text("as in the United States", "按美国的日期"), None)], spec.extent
        )
    return spec._replace(festival=_ELSEWHERE.get((key, country), key))


def _from_library(spec: Dates, holiday: Holiday, context: Context) -> str:
    """That of the country named, or of the user's own. Any other country's is only offered."""
    home = (context.utterance.holidays or zones.country_of(context.timezone) or "")[:2]
    own = f"{(spec.calendar or home)[:2]}:{holiday.name}"
    if festivals.is_known(own):
        return own
    by_date: dict[date, str] = {}
    for country in () if spec.calendar else holiday.countries[:_COUNTRIES_OFFERED]:
        key = f"{country}:{holiday.name}"
        years = (context.today.year, context.today.year + 1) if festivals.is_known(key) else ()
        coming = [day for year in years for day in festivals.dates(key, year) if day >= context.today]
        if coming:
            by_date.setdefault(coming[0], key)
    choices = [(festivals.name(key), key) for key in by_date.values()]
    return context.choose("whose_holiday", labels.which_day(spec.extent, context), choices, spec.extent)

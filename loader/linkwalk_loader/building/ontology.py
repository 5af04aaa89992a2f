"""Ancestors of types, which dumps often leave out."""

from collections.abc import Iterable, Sequence
from functools import cache

# The part of the DBpedia ontology under the three kinds that users filter by, with schema.org's spellings.
_CHILDREN = {
    "Person": "Human Artist Athlete Politician OfficeHolder Cleric Coach SportsManager Royalty Noble Monarch "
    "Scientist Writer MilitaryPerson Philosopher Architect Astronaut BeautyQueen BusinessPerson Chef Criminal "
    "Economist Engineer Journalist Judge Lawyer Model PlayboyPlaymate Presenter Religious Ambassador Historian "
    "HorseTrainer OrganisationMember",
    "Artist": "Actor Comedian ComicsCreator FashionDesigner MusicalArtist Painter Photographer Sculptor",
    "Actor": "AdultActor VoiceActor",
    "MusicalArtist": "ClassicalMusicArtist Guitarist Instrumentalist Singer",
    "Athlete": "AustralianRulesFootballPlayer BadmintonPlayer BaseballPlayer BasketballPlayer Bodybuilder Boxer "
    "AmateurBoxer Canoeist ChessPlayer Cricketer Cyclist DartsPlayer GaelicGamesPlayer GolfPlayer Gymnast "
    "GridironFootballPlayer HandballPlayer HorseRider Jockey LacrossePlayer MartialArtist MotorsportRacer "
    "NetballPlayer PokerPlayer Rower RugbyPlayer SnookerPlayer SnookerChamp SoccerPlayer SquashPlayer Swimmer "
    "TableTennisPlayer TennisPlayer VolleyballPlayer BeachVolleyballPlayer WinterSportPlayer Wrestler SumoWrestler",
    "GridironFootballPlayer": "AmericanFootballPlayer CanadianFootballPlayer",
    "MotorsportRacer": "RacingDriver FormulaOneRacer NascarDriver MotorcycleRider SpeedwayRider",
    "WinterSportPlayer": "Curler FigureSkater IceHockeyPlayer Skater Skier",
    "Politician": "Chancellor Congressman Governor Mayor MemberOfParliament President PrimeMinister Senator",
    "Cleric": "Cardinal ChristianBishop Pope Priest Saint",
    "Coach": "CollegeCoach VolleyballCoach",
    "SportsManager": "SoccerManager",
    "Royalty": "BritishRoyalty Baronet",
    "Scientist": "Entomologist Medician Professor",
    "Writer": "Poet ScreenWriter",
    "Presenter": "RadioHost TelevisionHost",
    "Organisation": "Org Organization Broadcaster Company EducationalInstitution GovernmentAgency Group Legislature "
    "MilitaryUnit Non-ProfitOrganisation NGO PoliticalParty SportsClub SportsLeague SportsTeam TradeUnion",
    "Broadcaster": "BroadcastNetwork RadioStation TelevisionStation",
    "Company": "Corporation Airline Bank Brewery BusCompany LawFirm PublicTransitSystem Publisher RecordLabel Winery",
    "EducationalInstitution": "College CollegeOrUniversity Library School University",
    "Group": "Band ComedyGroup MusicGroup",
    "SportsClub": "HockeyClub RugbyClub SoccerClub",
    "SportsLeague": "AmericanFootballLeague BaseballLeague BasketballLeague CricketLeague IceHockeyLeague "
    "RugbyLeague SoccerLeague VolleyballLeague",
    "SportsTeam": "AmericanFootballTeam AustralianFootballTeam BaseballTeam BasketballTeam CanadianFootballTeam "
    "CricketTeam CyclingTeam FormulaOneTeam HandballTeam HockeyTeam",
    "Place": "Location ArchitecturalStructure HistoricPlace NaturalPlace Park PopulatedPlace ProtectedArea "
    "SiteOfSpecialScientificInterest SkiArea WineRegion WorldHeritageSite CelestialBody Garden",
    "PopulatedPlace": "Continent Country Island Region Settlement State Territory",
    "Region": "AdministrativeRegion AdministrativeArea Diocese",
    "Settlement": "City CityDistrict Town Village",
    "NaturalPlace": "BodyOfWater Cave Crater Glacier Mountain MountainPass MountainRange Valley Volcano",
    "BodyOfWater": "Bay Canal Lake Ocean River Sea Stream",
    "CelestialBody": "Asteroid Galaxy Planet Star",
    "ArchitecturalStructure": "Building Infrastructure MilitaryStructure Monument SportFacility Tower Lighthouse Venue",
    "Building": "Castle HistoricBuilding Hospital Hotel Museum Prison ReligiousBuilding Restaurant ShoppingMall "
    "Skyscraper",
    "Infrastructure": "Airport Bridge Dam PowerStation RailwayLine RailwayStation Road Station Tunnel",
    "SportFacility": "CricketGround GolfCourse Racecourse RaceTrack",
    "Venue": "Stadium Theatre",
}
# Classes that mean the same in any graph. The others do so only under DBpedia's or schema.org's own IRIs: a
# user's `Model` or `Stream` need be no person or place.
_EVERYDAY = frozenset(
    """Person Human Politician Athlete Scientist Journalist Organisation Organization Org Company Corporation NGO
    Airline University GovernmentAgency PoliticalParty SportsClub SportsTeam Place Location PopulatedPlace
    Continent Country City Town Village Island River Mountain Airport""".casefold().split()
)
# Wikidata's classes that most people, organisations and places are instances of, directly or not.
_ITEMS = {
    "Person": "Q5 Q215627",
    "Organisation": "Q43229 Q4830453 Q783794 Q6881511 Q891723 Q163740 Q79913 Q484652 Q245065 Q7278 Q327333 Q2659904 "
    "Q2385804 Q3918 Q875538 Q902104 Q31855 Q3914 Q215380 Q847017 Q12973014 Q476028 Q46970 Q22687 Q18127 Q2085381",
    "Place": "Q2221906 Q618123 Q27096213 Q82794 Q56061 Q6256 Q3624078 Q3024240 Q35657 Q10864048 Q5107 Q486972 Q515 "
    "Q5119 Q1549591 Q1637706 Q3957 Q532 Q15284 Q484170 Q262166 Q747074 Q2074737 Q1093829 Q23442 Q4022 Q23397 Q165 "
    "Q9430 Q8502 Q46831 Q41176 Q1248784 Q55488",
}
STANDARD = "dbo:"  # pages.sql puts this before the name of such a class
WELL_KNOWN = [(item, STANDARD + name) for name, items in _ITEMS.items() for item in items.split()]
_PARENT = {child.casefold(): parent for parent, children in _CHILDREN.items() for child in children.split()}
_SPELLED = {name.casefold(): name for pair in _CHILDREN.items() for name in " ".join(pair).split()}


class Ontology:
    """Knows the classes that lie above each class."""

    def __init__(self, subclasses: Iterable[tuple[str, str]] = ()) -> None:
        self._parents: dict[str, set[str]] = {}
        for child, parent in subclasses:
            self._parents.setdefault(child.casefold(), set()).add(parent)

    def of_each(self, types: Iterable[Sequence[str] | None]) -> list[list[str] | None]:
        """Return the types of many entities with their ancestors. Most share their types with others."""
        with_ancestors = cache(self.with_ancestors)
        return [with_ancestors(tuple(own_types)) if own_types else None for own_types in types]

    def with_ancestors(self, types: Iterable[str]) -> list[str]:
        """Return some types with all that lie above them."""
        found: dict[str, str] = {}
        waiting = list(types)
        seen = set()
        for given in waiting:
            if given.casefold() in seen:
                continue
            seen.add(given.casefold())
            waiting += sorted(self._parents.get(given.casefold(), ()))
            name = given.removeprefix(STANDARD)
            key = name.casefold()
            if name != given or key in _EVERYDAY:
                name = _SPELLED.get(key, name)
                waiting += [STANDARD + _PARENT[key]] if key in _PARENT else []
            found.setdefault(key, name)
        return sorted(found.values())

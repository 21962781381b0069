"""Word lists that decide whether a word outside the lexicon can name an item, an event or a file."""

from homebase.common.text import stems


def _stems(words: str) -> frozenset[str]:
    return frozenset(stems(words))


GOODS = _stems("""
    airpod almond apple avocado bacon bag bagel ball banana bar battery bean beef beer berry bike biscuit
    blanket board book bottle box bracelet bread broccoli brownie bulb butter cake camera candle candy card
    carrot cat cereal charger cheese cheeto chew chicken chip chocolate cider cigarette cleaner coffee coin
    coke cola comic computer console controller cookie corn costume cracker crayon cream cupcake detergent
    diaper dish dog doll donut dorito doughnut drink drone drum egg energy espresso fidget figure filter
    firework fish flour flower food formula fruit furniture game gatorade gift glitter glue granola guitar gum
    gummy gun ham hamster headphone honey hoverboard ice ink ipad jacket jam jewelry juice ketchup kibble kit
    kitten knife laptop laundry lego lemonade lettuce lighter lipstick liquor litter lollipop machete makeup
    manga marker marshmallow meat milk monster muffin nail nappy nerf nintendo noodle nut nutella oil onion
    orange oreo paint paper pasta pastry peanut pen pencil perfume phone pie pizza plant playstation plushie
    pod pokemon polish pop popcorn popsicle potato power pretzel printer puppy puzzle rice roblox robux salt
    sauce scooter seltzer shampoo shellfish shirt shoe shrimp skateboard skin slime slushie smoothie snack
    sneaker soap soda soup speaker spinach spinner sponge sprinkle squishmallow sticker strawberry
    subscription sugar sunscreen syrup tablet takeout tea ticket tissue tobacco toilet tomato tool toothpaste
    towel toy trampoline trash tv vape vbuck video vitamin vodka waffle water whiskey wine wipe xbox yogurt
""")

EVENTS = _stems("""
    appointment appt arcade archery art assembly audition badminton ballet band banquet barbecue baseball
    basketball bbq beach bingo birthday bootcamp bowling boxing breakfast brunch camp camping carpool cello
    ceremony change checkup cheer chess chiropractor choir church clarinet class climbing clinic club coding
    competition concert conference consultation cookout counseling crossfit cycling dance date day daycare
    debate dental dentist dermatologist dinner doctor drama dropoff drum electrician exam family fencing
    festival field flute football fundraiser funeral gala game gathering golf graduation groomer grooming
    group guitar gym gymnastics haircut hangout hike hockey inspection interview judo karaoke karate lacrosse
    laser lecture lesson lunch mall marathon mass massage match math meet meeting movie music night
    optometrist orchestra orientation orthodontist paintball park party pediatrician performance physical
    physio piano pickleball pickup picnic pilates play playdate plumber poker pool potluck pottery practice
    pta race reception recital rehearsal retreat reunion robotics rowing rugby sailing school scout screening
    scrimmage seminar service session showcase skating ski sleepover slumber soccer softball sport squash
    study surgery swim swimming taekwondo tag teacher tennis theater therapist therapy tour tournament track
    training trip trivia trumpet tryout tuneup tutor tutoring vacation vet violin visit volleyball
    volunteering webinar wedding work workout workshop wrestling yoga zoo zumba
""")

FILES = _stems("""
    album allergy assignment baby babysitter bank bill birth budget car card certificate checklist christmas
    contract deed diary donation essay estate finance financial form gift grade grades health homework house
    idea immunization info information instruction insurance invoice journal lease legal letter list loan log
    login lunch manual medical menu mortgage note packing paperwork passport password paystub pension
    permission pet photo pic picture plan policy prescription project property reading receipt recipe record
    report resume return scan school screenshot selfie slip snapshot spreadsheet statement supply tax
    transcript vacation vaccination vaccine vet video w2 w9 warranty wedding wifi worksheet
""")

# In the singular, these say what sort of thing another word is: "dog or cat food".
MODIFIERS = frozenset({"almond", "apple", "baby", "cat", "dog", "grape", "oat", "orange", "puppy", "soy"})

EXTENSIONS = "csv|docx|jpeg|jpg|md|pdf|png|txt|xlsx"

TASKS = _stems("""
    bath bed cleaning dish dishwasher garbage gutter homework laundry lawn litter mopping mowing practice
    raking recycling room sweeping trash vacuuming yard
""")

# A rule about one of these words is about all of them.
SYNONYMS = (("photo", "picture", "pic"), ("playdate", "play date"), ("sleepover", "sleep over"))

# The few kinds that a list can stand for. The read-back spells the list out.
_DRINKS = "beer wine liquor vodka whiskey gin rum tequila bourbon champagne"
MEMBERS = {
    "alcohol": _DRINKS,
    "booze": f"alcohol {_DRINKS}",
    "electronics": "phone iphone tablet ipad laptop computer console tv headphones earbuds camera speaker",
}

# Kinds that cannot be read as a name at all. `kinds.py` catches the rest, once a sentence has been read.
KINDS = _stems("""
    activity alcohol appliance basic booze clothes clothing commitment dairy dessert drug electronic
    entertainment essential food gadget gear grocery hobby luxury medication medicine necessity outing present
    produce product sport staple supply sweet tech treat weapon
""")

# Matters of judgment. They belong under the Guidance heading.
VAGUE = _stems("""
    appropriate awkward bad balance bedtime best better big bit busy careful carefully cautious cheap common
    considerate controversial costly crap crazy critical dangerous dark decent dinnertime dumb early
    embarrassing emergency enough excess excessive expensive extra extravagant fair fancy feel few frivolous
    frugal fun generally gentle good great harmful healthy holiday huge ideally important impulse
    inappropriate independence irresponsible judgement judgment junk kind large late lavish legitimate little
    long lot low major many maybe mealtime mean mindful minimum moderation most mostly much needless nice
    nonsense normal normally odd often old ordinary overboard overbook overnight overschedule overspend
    personal pointless polite possible precious preferably pricey private probably proper questionable random
    rare rarely real reasonable respect respectful responsible ridiculous right risky rubbish rude safe scary
    seem sense sensible sensitive sentimental serious several short significant silly sketchy small some
    sometimes soon special splurge spoil strange stupid sugary surprise suspicious thoughtful tiny treasure
    trivial trouble try unhealthy unnecessary unreasonable unsafe unsure unusual urgent useless usual usually
    valuable violent waste wasteful weird wise wisely worry wrong
""")

# Ordinary words that can follow "order" or "buy" without being what is bought.
NEVER_THINGS = _stems("""
    abroad across again against ahead along among amount another anyhow anytime anyway anywhere around away
    back because behind bigger blind boy brand bulk came cash casual cheaper clash come confidential conflict
    could credit current daughter debit did direct double down due duplicate elsewhere entire everywhere extra
    fast fewer final first foreign formal fourth fresh friend future general girl guest had half here high
    home hour how i individual indoor instead its just last later less like live local lot me midday midweek
    might mine minute moment month multiple my near nearby neighbor next nonstop now number offline oldest
    online optional original ours outdoor outright over overlap overseas own past per previous quick quite
    rather recent remote repeat rest retail rule sale same second secondhand secret sibling since sitter so
    social son store straight such teen teenager than theirs there third this thrice time tonight toward twice
    twin up upon us used very virtual visitor was way week were whenever while whole wholesale whom whose why
    willy word year yesterday youngest your yours
""")

# In a remark, these hint at a condition, an exception or a second rule.
QUALIFIERS = _stems("""
    applies apply assuming case counts depending different ditto exempt flexible guideline however
    ignore joke kidding likewise negotiable opposite optional otherwise override same sometimes story
    suggestion temporary trial versa waived while whilst
""")

# After a rule, these may soften it or say who is free of it.
HEDGES = _stems("""
    affected another bound care charge choose counted covered deal discuss doubt emergency especially exclude
    extra handle hear ideally leeway matter maybe mean meant mind mostly must normally ought pass perhaps pick
    probably regardless responsible separate should slack special supposed talking tell think unaffected
    unlimited usually vote wiggle worse
""")

COMPLAINTS = _stems("brutal chaos crazy exhausting full hectic insane mess nightmare packed tight")

# Times that only the family can place. A rule may be meant for them alone.
OCCASIONS = _stems("""
    birthday break christmas easter exam finals holiday lent ramadan rainy season semester sick spring summer
    term thanksgiving vacation week winter
""")

# Words that head a rule and say nothing else.
LABELS = _stems("""
    attention basic control etiquette firm fyi general golden ground guardrail hard head heads important law
    nb note notice policy privacy ps reminder rule safety security simple spree standing strict tip up warning
""")

# Names for a time of day. They can head a rule that gives the hours.
HOURS = _stems("""
    bed bedtime break day dinner down family homework hour late light lights lunch nap naptime overnight peace
    phone quiet radio rest sabbath school screen silence sleep study supper time wind
""")

# Verbs that describe how things are, so that a clause with one is no command.
STATES = _stems("add belong hate like live love matter nap prefer run sleep work")

# Said with a time, these make it the time that the rule is about.
ABSENCES = _stems(
    "abroad asleep away busy camp class closed nap overseas shut sleep town traveling trip vacation work"
)

# Words that describe a person who is also named: "our eldest, Mia".
KIN = _stems("""
    baby big boy brother daughter elder eldest girl husband little middle older oldest sister small son teen
    teenager toddler twin wife young younger youngest
""")

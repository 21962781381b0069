"""Everyday kinds with a few members of each, and words that are the name of one thing.

A list of members is only ever offered for a family to amend. None is enforced unless it is written down.
"""

_SODA = "Coke, cola, Pepsi, Sprite, Fanta, Dr Pepper, Mountain Dew, root beer, ginger ale, 7 Up"
_CANDY = "chocolate, gummies, lollipops, gum, Skittles, M&Ms, Snickers, Reese's, Kit Kat, Sour Patch"
_DOCTORS = "Dr, pediatrician, checkup, clinic, physical"

# By the field that a rule looks in. Commas part the kinds that share a list, and its members.
MEMBERS = {
    "item": {
        "toy": "Lego, doll, Barbie, action figure, Nerf, Hot Wheels, stuffed animal, plush, puzzle, slime",
        "candy, candy bar, sweets": _CANDY,
        "soda, pop, soda pop, soft drink, fizzy drink": _SODA,
        "sugary drink": f"soda, lemonade, Gatorade, Capri Sun, {_SODA}",
        "energy drink": "Red Bull, Monster, Celsius, Rockstar, Prime",
        "caffeine": "coffee, espresso, cold brew, energy drink, Red Bull, Monster, Coke, Pepsi",
        "junk food": "candy, chocolate, chips, Doritos, Cheetos, cookies, Oreos, donuts, soda, Coke, Sprite",
        "snack": """
            chips, Doritos, Cheetos, crackers, Goldfish, pretzels, popcorn, cookies, Oreos, granola bar""",
        "dessert, treat": "cake, cupcakes, pie, cookies, brownies, donuts, ice cream, popsicles, candy",
        "fast food, takeout": "pizza, burger, fries, McDonald's, Taco Bell, Domino's, DoorDash",
        "meat": "beef, steak, chicken, turkey, pork, bacon, ham, sausage, lamb, hot dogs",
        "seafood": "fish, salmon, tuna, cod, shrimp, crab, lobster, clams, mussels, oysters, scallops",
        "fish": "salmon, tuna, cod, tilapia, trout, sardines",
        "shellfish": "shrimp, prawns, crab, lobster, crawfish, clams, mussels, oysters, scallops",
        "nut, tree nut": "almonds, cashews, walnuts, pecans, pistachios, hazelnuts, Nutella, peanuts",
        "dairy": "milk, cheese, yogurt, butter, cream, ice cream",
        "fruit": "apples, bananas, oranges, grapes, strawberries, blueberries, pears, peaches, melon",
        "vegetable, veggie": "carrots, broccoli, spinach, lettuce, tomatoes, potatoes, onions, peppers, peas",
        "liquor, spirits": "vodka, whiskey, gin, rum, tequila, bourbon, brandy",
        "tobacco, nicotine": "cigarettes, cigars, vape, Juul, Zyn",
        "video game, computer game": """
            Minecraft, Fortnite, Roblox, Robux, Mario, Zelda, Xbox, PlayStation, Nintendo""",
        "game": "Minecraft, Fortnite, Roblox, Mario, Xbox, PlayStation, Nintendo, Monopoly, Uno",
        "board game": "Monopoly, Catan, Scrabble, Clue, chess, checkers",
        "gadget, tech, device": "phone, iPhone, iPad, tablet, laptop, headphones, AirPods, smartwatch, drone",
        "phone, smartphone": "iPhone, Galaxy, Pixel",
        "tablet": "iPad, Kindle, Galaxy Tab",
        "computer": "laptop, desktop, PC, MacBook, Chromebook",
        "console, game console": "Xbox, PlayStation, PS5, Nintendo",
        "makeup, cosmetics": """
            lipstick, lip gloss, mascara, eyeliner, eyeshadow, blush, concealer, nail polish""",
        "jewelry, jewellery": "necklace, bracelet, earrings, ring, pendant",
        "clothes, clothing": """
            shirt, pants, jeans, shorts, dress, skirt, sweater, hoodie, jacket, coat, socks""",
        "shoe, footwear": "sneakers, boots, sandals, cleats, slippers, Crocs, Nike",
        "medicine, medication, meds, drug": """
            Tylenol, Advil, Motrin, ibuprofen, aspirin, Benadryl, cough syrup""",
        "weapon": "gun, rifle, knife, sword, crossbow, airsoft, pepper spray",
        "tool, power tool": "drill, saw, hammer, screwdriver, wrench, sander",
        "furniture": "sofa, couch, chair, table, desk, bed, dresser, bookcase",
        "appliance": "fridge, oven, microwave, dishwasher, washer, dryer, blender, toaster, vacuum",
        "school supplies": "pencils, pens, markers, notebook, binder, glue, eraser, backpack",
        "cleaning supplies, cleaning product": "bleach, detergent, cleaner, Lysol, Clorox, Windex, sponges",
    },
    "title": {
        "sport, practice, sports practice, sports game": """
            soccer, football, basketball, baseball, softball, hockey, tennis, volleyball, swim, gymnastics""",
        "martial arts": "karate, judo, taekwondo, jiu jitsu, kung fu",
        "music, music lesson": "piano, violin, guitar, cello, drums, flute, clarinet, trumpet, voice lesson",
        "medical": "doctor, Dr, pediatrician, dentist, orthodontist, checkup, clinic, therapy",
        "doctor": _DOCTORS,
        "doctor appointment": f"doctor, {_DOCTORS}",
        "appointment, appt": f"doctor, {_DOCTORS}, dentist, orthodontist, therapy, vet, haircut",
        "lesson, class": "piano, violin, guitar, swim, dance, ballet, karate, tennis, tutor, tutoring",
        "housework": "dishes, laundry, vacuum, sweep, mop, dust, clean, tidy, trash",
        "yard work, yardwork": "mow, mowing, lawn, rake, weed, shovel, gutters",
    },
    "path": {
        "financial": "finances, bank, taxes, budget, statement, paystub, mortgage, loan",
        "legal": "contract, deed, lease, custody, testament",
    },
}

# Kinds of item with no list worth offering.
OTHER_KINDS = """
    accessory animal berry beverage book comic decoration drink equipment gift manga movie pastry pet plant
    subscription sugar toiletry
"""

# With `nouns.GOODS`, less the kinds: words that are nearly always in the name of the thing itself.
NAMES = """
    dog food, cat food, puppy food, kitten food, fish food, bird food, baby food, drum set, gift wrap,
    acetaminophen, advil, aspirin, benadryl, ibuprofen, melatonin, motrin, tylenol, bandage, inhaler,
    probiotic, thermometer, conditioner, deodorant, floss, lotion, mouthwash, razor, tampon, toothbrush,
    sanitizer, mascara, eyeliner, eyeshadow, blush, concealer, gloss, cologne, dye, balm, bleach, foil,
    napkin, softener, apricot, asparagus, blackberry, blueberry, cabbage, cantaloupe, cauliflower, celery,
    cherry, coconut, cranberry, cucumber, garlic, ginger, grape, grapefruit, kale, kiwi, lemon, lime, mango,
    melon, mushroom, olive, pea, peach, pear, pepper, pickle, pineapple, plum, pumpkin, raisin, raspberry,
    watermelon, zucchini, cashew, hazelnut, pecan, pistachio, walnut, sesame, seed, lentil, oat, oatmeal,
    quinoa, tofu, hummus, burger, burrito, fry, hotdog, jerky, nugget, pepperoni, ramen, salami, sandwich,
    sausage, spaghetti, sushi, taco, steak, pork, lamb, turkey, veal, salmon, tuna, cod, crab, lobster,
    oyster, clam, prawn, caviar, baguette, bun, croissant, pancake, tortilla, cheesecake, frosting, fudge,
    jello, jelly, licorice, mint, pudding, caramel, taffy, gelato, sorbet, mayo, mayonnaise, mustard, salsa,
    vinegar, salad, dressing, yeast, cheddar, mozzarella, creamer, cocoa, kombucha, latte, boba, matcha,
    milkshake, eggnog, champagne, prosecco, pepsi, sprite, fanta, skittle, snicker, taki, pringle, twinkie,
    goldfish, cheerio, lunchable, cigar, barbie, balloon, beyblade, blaster, kazoo, kite, plush, playdough,
    putty, yoyo, minecraft, fortnite, sparkler, firecracker, confetti, airsoft, crossbow, slingshot, sword,
    rifle, ammo, chainsaw, drill, ladder, iphone, earbud, headset, keyboard, monitor, mouse, cable,
    smartwatch, watch, television, kindle, cartridge, toner, bicycle, helmet, kayak, skate, rollerblade, sled,
    tent, treadmill, racket, piano, violin, trumpet, ukulele, harmonica, backpack, binder, chalk, envelope,
    eraser, notebook, scissor, stamp, tape, poster, boot, cleat, coat, croc, dress, glove, hat, hoodie, jean,
    legging, pajama, pant, sandal, scarf, skirt, slipper, sock, sweater, swimsuit, sunglass, uniform,
    umbrella, purse, wallet, earring, necklace, ring, chair, couch, curtain, desk, lamp, mattress, pillow,
    rug, sheet, sofa, table, cup, mug, plate, straw, blender, fryer, microwave, toaster, vacuum, fridge,
    grill, charcoal, propane, firewood, fertilizer, mulch, crib, pacifier, stroller, collar, leash, rawhide,
    catnip, rabbit, bunny, snake, lizard, turtle, match, tire, lily, orchid, rose, tulip, golf club,
    bat, bow, cape, dart, earphone, fishing rod, frisbee, goggle, lanyard, magnet, planner,
    pogo stick, rake, sharpie, shovel, surfboard, sweatshirt, thermos, tumbler, vinyl, whistle, wig, yarn
"""

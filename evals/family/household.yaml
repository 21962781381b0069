demo: true
timezone: America/Chicago
currency: USD
people:
  - {name: Renata, role: adult, aliases: [mom, mama], relations: {husband: Desmond, sister: Lucia}, email: renata@example.org}
  - {name: Desmond, role: adult, aliases: [dad, des], relations: {wife: Renata, father: Walter}, email: desmond@example.org}
  - {name: Talia, role: child}
  - {name: Jonah, role: child}
  - {name: Bea, role: child}
pets: [Waffles]
contacts:
  - {name: Lucia, aliases: [aunt lucia, tia], email: lucia@example.org}
  - {name: Walter, aliases: [grandpa, pops], email: walter@example.org}
  - {name: Dr. Achebe, aliases: [pediatrician], email: achebe.peds@example.org}
  - {name: Stonebridge Academy, aliases: [school, stonebridge], email: office.stonebridge@example.org}
  - {name: Chris Delgado, aliases: [swim coach, coach], email: chris.delgado@example.org}
  - {name: Chris Yamada, aliases: [babysitter, sitter], email: chris.yamada@example.org}
pantry:
  - {name: cat litter, count: 1, low: 2, price: 16.49, url: "https://shop.example.org/cat-litter"}
  - {name: cat food, count: 9, low: 6, price: 27.80, url: "https://shop.example.org/cat-food"}
  - {name: dishwasher pods, count: 28, low: 10, price: 19.95, url: "https://shop.example.org/dishwasher-pods"}
  - {name: AA batteries, count: 6, low: 8, price: 11.49, url: "https://shop.example.org/aa-batteries"}
  - {name: oatmeal, count: 3, low: 1, price: 5.25, url: "https://shop.example.org/oatmeal"}
  - {name: juice boxes, count: 18, low: 8, price: 7.99, url: "https://shop.example.org/juice-boxes"}
  - {name: toothpaste, count: 2, low: 2, price: 4.35, url: "https://shop.example.org/toothpaste"}
  - {name: tissues, count: 5, low: 3, price: 13.60, url: "https://shop.example.org/tissues"}
  - {name: light bulbs, count: 4, low: 2, price: 12.75, url: "https://shop.example.org/light-bulbs"}
  - {name: rice, count: 2, low: 1, price: 8.90, url: "https://shop.example.org/rice"}
shopping: [tortillas, yogurt, broccoli, limes, cheddar]
tasks:
  - {title: Scoop the litter box, assignee: Jonah}
  - {title: Clean the gutters, assignee: Desmond}
  - {title: Practice clarinet, assignee: Talia}
  - {title: Water the plants, assignee: Bea}
  - {title: Return library books, assignee: Renata}
settings:
  quiet_hours: "21:30-07:00"
  briefing_time: "07:15"

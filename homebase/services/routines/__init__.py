"""What Homebase does while nobody is asking: people's routines, the briefing, reminders and the stock check.

Nothing here keeps a timetable. Each pass works out from the home what is owed, and claims it with a unique
row in the transaction that stores the work, so any number of processes may tick and any of them may die.
"""

"""From a planner's clauses to drafts, in plain code that is the same for every planner."""

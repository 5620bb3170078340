"""A language model as a `Planner`."""

OPERATIONS_GUIDE = """\
A plan is one op on selections. A selection goes from start (a name or id; "me" is the user) along \
a path of predicates, or takes the events of the entity reached. Its time is an ISO date, or "of" \
another selection; with no time it means now.
value: what holds, or the events. history: all values in order. previous, next: the one before or \
after the selection's value or time. first, last: the earliest, latest. when: the date of an \
event, or of a fact's edge. duration: how long a value held. between: from one selection to \
another, or to now. order: selections by time. count: by values, times or changes. sum, \
difference, compare: of numbers, or by length of time. check: yes or no. why: reasons. paths: how \
two starts connect. changes: what changed for a start.
Who led the team that Ola was on in May 2021? {"op":"value","select":[{"start":"Ola","path":\
["member_of","^leads"],"time":{"date":"2021-05"}}]}"""

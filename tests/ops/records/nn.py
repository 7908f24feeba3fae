from spec import Case, Record, X

RECORDS = [Record("linear", [Case(X(2, 3), X(3, 4), X(4)), Case(X(2, 2, 3), X(3, 1))])]

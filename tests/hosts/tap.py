"""The Test Anything Protocol, which Meson and CI count."""


def report(problems):
    """Prints a dict from each test's name to its problem, if any, and returns the exit status."""
    print(f"1..{len(problems)}")
    for number, (name, problem) in enumerate(problems.items(), 1):
        print(f"not ok {number} - {name}: {problem}" if problem else f"ok {number} - {name}")
    return int(any(problems.values()))

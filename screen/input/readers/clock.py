"""Times as a clock shows them: 1:02:03.5, 02:03,500 or 2:03."""

CLOCK = r"(?:\d{1,5}:)?\d{1,5}:\d\d?(?:[.,]\d{1,9})?"


def seconds(clock: str) -> float:
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = total * 60 + float(part)
    return round(total, 3)


def written(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(max(round(seconds * 1000), 0), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"

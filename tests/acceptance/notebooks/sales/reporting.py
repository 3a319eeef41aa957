def as_percent(share):
    return f"{100 * share:.1f}%"


def monthly_table(frame, column):
    return frame.pivot_table(index="month", columns="region", values=column, aggfunc="sum")


def summarise(frame, key, digits=2):
    groups = frame.groupby(key, sort=True)
    table = groups.mean()
    table["orders"] = groups.size()
    return table.round(digits)

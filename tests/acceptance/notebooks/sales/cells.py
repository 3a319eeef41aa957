# %%
import json
from pathlib import Path

import numpy as np
import pandas as pd
from cleaning import drop_outliers, fill_regions, load_orders, parse_dates
from reporting import as_percent, monthly_table, summarise

pd.set_option("display.width", 120)
np.random.seed(7)

# %%
DATA = Path("data")
with open("settings.json") as file:
    settings = json.load(file)
CURRENCY = settings["currency"]
TOP = settings["report"]["top"]
print(f"Amounts in {CURRENCY}, top {TOP}")

# %%
orders = load_orders(DATA / "orders.csv")
customers = pd.read_csv(DATA / "customers.csv")
print(orders.shape, customers.shape)
orders.head()

# %%
orders = parse_dates(orders, "ordered_on")
orders = fill_regions(orders, settings["default_region"])
before = len(orders)
orders = drop_outliers(orders, "quantity", settings["cleaning"]["sigmas"])
print(f"Dropped {before - len(orders)} outliers")
orders.describe()

# %%
orders["revenue"] = orders["quantity"] * orders["unit_price"]
orders["discounted"] = orders["discount"] > 0
orders["net"] = orders["revenue"] * (1 - orders["discount"])
orders["weekday"] = orders["ordered_on"].dt.day_name()
orders["month"] = orders["ordered_on"].dt.month
orders[["revenue", "net"]].sum()

# %%
joined = orders.merge(customers, on="customer_id", how="left")
missing = joined["segment"].isna().sum()
if missing:
    print(f"{missing} orders have no customer")
    joined["segment"] = joined["segment"].fillna("unknown")
joined.sample(3)

# %%
by_weekday = joined.groupby("weekday")["net"].agg(["count", "sum", "mean"])
by_weekday = by_weekday.sort_values("sum", ascending=False)
for day, row in by_weekday.iterrows():
    print(f"{day:10} {row['sum']:10.2f} {CURRENCY}")


# %%
def lifetime_value(frame, horizon=12):
    per_customer = frame.groupby("customer_id")["net"].agg(["sum", "count"])
    months = max(frame["month"].nunique(), 1)
    per_customer["monthly"] = per_customer["sum"] / months
    per_customer["value"] = per_customer["monthly"] * horizon
    return per_customer.sort_values("value", ascending=False)


values = lifetime_value(joined)
best = values.head(TOP)
share = best["sum"].sum() / values["sum"].sum()
print("The best customers bring", as_percent(share))

# %%
samples = []
for _ in range(50):
    draw = joined["net"].sample(len(joined), replace=True)
    samples.append(draw.mean())
low, high = np.percentile(samples, [2.5, 97.5])
print(f"Mean order: {low:.2f} to {high:.2f}")

# %%
monthly = monthly_table(joined, "net")
growth = monthly.pct_change().dropna()
print("Mean growth", as_percent(growth.mean().mean()))
monthly.round(1)


# %%
class Segment:
    def __init__(self, name, frame):
        self.name = name
        self.frame = frame

    @property
    def total(self):
        return self.frame["net"].sum()

    def profile(self, key):
        columns = [key, "product", "quantity", "net"]
        return summarise(self.frame[columns], key)


segments = [Segment(name, part) for name, part in joined.groupby("segment")]
segments.sort(key=lambda each: -each.total)
[(each.name, round(each.total)) for each in segments]

# %%
profiles = {}
for segment in segments:
    if len(segment.frame) < settings["report"]["least_orders"]:
        print("Too few orders in", segment.name)
        continue
    profiles[segment.name] = segment.profile("region")
    print(segment.name)
    print(profiles[segment.name])

# %%
overview = pd.concat(profiles, names=["segment"])
overview["share"] = overview["net"] / overview["net"].sum()
overview = overview.sort_values("share", ascending=False)
overview.head(TOP)

# %%
discount_effect = joined.pivot_table(
    index="product",
    columns="discounted",
    values="quantity",
    aggfunc="mean",
)
discount_effect["lift"] = discount_effect[True] / discount_effect[False] - 1
discount_effect.sort_values("lift")

# %%
out = Path("out")
out.mkdir(exist_ok=True)
overview.to_csv(out / "overview.csv")
monthly.to_csv(out / "monthly.csv")
summary = {
    "orders": len(joined),
    "net": round(float(joined["net"].sum()), 2),
    "best_segment": segments[0].name,
}
(out / "summary.json").write_text(json.dumps(summary))
print(summary)

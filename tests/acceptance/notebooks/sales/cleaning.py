import pandas as pd

REQUIRED = ["customer_id", "ordered_on", "quantity", "unit_price"]


def load_orders(path):
    orders = pd.read_csv(path)
    absent = [name for name in REQUIRED if name not in orders]
    if absent:
        raise ValueError(f"{path} lacks {absent}")
    return orders.dropna(subset=REQUIRED)


def parse_dates(frame, column):
    frame = frame.copy()
    frame[column] = pd.to_datetime(frame[column])
    return frame


def fill_regions(frame, default):
    return frame.assign(region=frame["region"].fillna(default).str.title())


def drop_outliers(frame, column, sigmas):
    distance = (frame[column] - frame[column].mean()).abs()
    return frame[distance <= sigmas * frame[column].std()].copy()

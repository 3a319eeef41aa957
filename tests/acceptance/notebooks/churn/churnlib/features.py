from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def per_customer(orders, today):
    orders = orders.assign(amount=orders["quantity"] * orders["unit_price"])
    table = orders.groupby("customer_id").agg(
        orders=("amount", "size"),
        spent=("amount", "sum"),
        latest=("ordered_on", "max"),
        favourite=("product", lambda products: products.mode().iloc[0]),
    )
    table["days_idle"] = (today - table.pop("latest")).dt.days
    return table.reset_index()


def make_encoder(numeric, categories):
    scale = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    spread = OneHotEncoder(handle_unknown="ignore", sparse=False)
    return ColumnTransformer([("numeric", scale, numeric), ("categories", spread, categories)])

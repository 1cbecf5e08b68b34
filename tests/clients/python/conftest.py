# An installed package brings its fixture along; the checkout has to name it.
from tickbox.pytest_plugin import tickbox_server  # noqa: F401

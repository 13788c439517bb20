"""One module for each rule or family of rules. `checks/catalogue.py` says what a module holds."""

import argparse
import json

from evals import models, runner


def main():
    parser = argparse.ArgumentParser(prog="evals", description="Score a model on some tasks.", allow_abbrev=False)
    parser.add_argument("--model", required=True, choices=models.names(), help="the kind of checkpoint")
    parser.add_argument("--path", required=True, help="a folder, or a name on the hub")
    parser.add_argument("tasks", nargs="+")
    options = parser.parse_args()
    model = models.load(options.model, options.path)
    print(json.dumps({name: runner.run(model, name) for name in options.tasks}, indent=2))

"""Reads from S3, and from the stores that speak its protocol."""

import functools

from .source import Source


class Bucket(Source):
    scheme = "s3"

    def __init__(self, location):
        self.bucket, _, self.prefix = location.partition("/")

    @functools.cached_property
    def client(self):
        import boto3  # optional, and slow to import

        return boto3.client("s3")

    def names(self):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=self.prefix)
        keys = (entry["Key"] for page in pages for entry in page.get("Contents", []))
        return sorted(key.removeprefix(self.prefix) for key in keys if not key.endswith("/"))

    def open(self, name):
        reply = self.client.get_object(Bucket=self.bucket, Key=self.prefix + name)
        return reply["Body"]

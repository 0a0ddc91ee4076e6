"""Builds and drops trees of objects, which keeps the collector busy. Usage: churn.py TREES"""
import sys
from typing import Optional


class Node:
    def __init__(self, parent: Optional["Node"], depth: int) -> None:
        self.parent = parent
        self.children = [Node(self, depth - 1), Node(self, depth - 1)] if depth else []


for _ in range(int(sys.argv[1])):
    Node(None, 13)

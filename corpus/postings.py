"""The index of a shelf: from hashes to the entries that have them.

A text has 33 hashes. With a row for each, a large import would write tens of millions of rows all over a
B-tree. So a shelf's postings are sorted in memory and packed into a few thousand rows, written in order.
A look-up reads one row for each hash and shelf, and never touches a shelf that it was not given.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from corpus.fingerprints import Hashes
from corpus.models import Bucket, Shelf
from corpus.models.memory import SLOTS_PER_SHELF

# A posting is 46 bits: its bucket's number, more of the hash, and the entry's slot. Rows hold the last two.
BUCKET_BITS, CHECK_BITS, SLOT_BITS = 14, 16, SLOTS_PER_SHELF.bit_length() - 1
PACKED = np.dtype("<u4")
BUCKETS_AT_ONCE = 900

Postings = NDArray[np.int64]
EntryIds = NDArray[np.int64]


def make(hashes: Hashes, slots: Sequence[int]) -> Postings:
    """`hashes` is (slots, any)."""
    return (_shortened(hashes) << SLOT_BITS | np.array(slots)[:, None]).ravel()


def _shortened(hashes: Hashes) -> NDArray[np.int64]:
    return hashes.astype(np.int64) >> (32 - BUCKET_BITS - CHECK_BITS)


def add(shelf: Shelf, postings: Postings) -> None:
    for new, stored in _by_bucket(shelf, postings):
        _save(shelf, {number: stored.get(number, b"") + packed.tobytes() for number, packed in new.items()})


def remove(shelf: Shelf, postings: Postings) -> None:
    for gone, stored in _by_bucket(shelf, postings):
        left = {
            number: np.setdiff1d(np.frombuffer(data, PACKED), gone[number]) for number, data in stored.items()
        }
        _save(shelf, {number: packed.tobytes() for number, packed in left.items()})


def _by_bucket(shelf: Shelf, postings: Postings) -> Iterator[tuple[dict[int, Hashes], dict[int, bytes]]]:
    """Some buckets at a time: the postings that belong in each, and what it holds now."""
    postings = np.sort(postings)
    numbers, starts = np.unique(postings >> (CHECK_BITS + SLOT_BITS), return_index=True)
    groups = list(zip(numbers.tolist(), np.split(postings.astype(PACKED), starts[1:]), strict=True))
    for start in range(0, len(groups), BUCKETS_AT_ONCE):
        given = dict(groups[start : start + BUCKETS_AT_ONCE])
        stored = shelf.buckets.filter(number__in=given).values_list("number", "postings")
        yield given, {number: bytes(data) for number, data in stored}


@transaction.atomic
def _save(shelf: Shelf, contents: dict[int, bytes]) -> None:
    Bucket.objects.bulk_create(
        [Bucket(shelf_id=shelf.pk, number=number, postings=data) for number, data in contents.items()],
        update_conflicts=True,
        unique_fields=["shelf", "number"],
        update_fields=["postings"],
    )


def find(shelf_ids: Sequence[int], hashes: Hashes) -> list[EntryIds]:
    """For each of a few hundred hashes, the entries that have it, and rarely one that has not."""
    wanted = [divmod(value, 1 << CHECK_BITS) for value in _shortened(hashes).tolist()]
    rows = Bucket.objects.filter(shelf_id__in=shelf_ids, number__in={number for number, _ in wanted})
    buckets = defaultdict(list)
    for shelf_id, number, data in rows.values_list("shelf_id", "number", "postings"):
        buckets[number].append((shelf_id, np.frombuffer(data, PACKED)))
    return [_entry_ids(buckets[number], check) for number, check in wanted]


def _entry_ids(buckets: list[tuple[int, Hashes]], check: int) -> EntryIds:
    if not buckets:
        return np.zeros(0, np.int64)
    packed = np.concatenate([postings for _, postings in buckets])
    ends = np.cumsum([len(postings) for _, postings in buckets])
    hits = np.flatnonzero(packed >> SLOT_BITS == check)
    shelf_ids = np.array([shelf_id for shelf_id, _ in buckets])[np.searchsorted(ends, hits, side="right")]
    return shelf_ids * SLOTS_PER_SHELF + packed[hits] % SLOTS_PER_SHELF

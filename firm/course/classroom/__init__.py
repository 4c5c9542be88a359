"""From an assignment, through a platform's download, back to its gradebook.

``downloads`` and ``layouts`` read what was handed in, ``placing`` says whose it is, and ``grading``
runs it. All that is learnt goes into the ``record``, which only grows. The ``gradebook``, its
``sheets``, the ``pages`` and the ``uploads`` are worked out from that afresh on every run.
``running`` takes those steps in order, so start reading there.
"""

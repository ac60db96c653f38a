# Input that a parser must reject.
- name: A flow sequence that never closes
  fail: true
  yaml: |
    [skiff, ketch

- name: A tab as an indent
  fail: true
  yaml: |
    boats:
    ———»- skiff

- name: An escape that does not exist
  fail: true
  yaml: |
    "\q"

- name: A tag handle that was never declared
  fail: true
  yaml: |
    !sea!water deep

- name: An error in the second document
  fail: true
  yaml: |
    --- sound
    --- 'leaking

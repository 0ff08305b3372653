---
- name: Install perf and likwid
  ansible.builtin.include_role:
    name: widebench_tools
  when: widebench_install_tools | bool

- name: Look for an earlier call's results
  widebench_step:
    do: recall
  register: widebench_earlier

- name: Sweep
  ansible.builtin.import_tasks: sweep.yml
  when: widebench_earlier.runs | length == 0

- name: Fail if any cell did
  ansible.builtin.fail:
    msg: "{{ widebench_failed_cells }} of its cells failed"
  vars:
    widebench_failed_cells: "{{ widebench_collected.failed_cells | default(widebench_earlier.failed_cells) }}"
  when: widebench_failed_cells | int > 0

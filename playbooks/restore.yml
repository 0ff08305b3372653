---
# Undoes the tuning now, instead of when its time runs out.
- name: Restore every host's settings
  hosts: all
  gather_facts: false
  tasks:
    - name: Restore the settings
      ansible.builtin.import_role:
        name: widebench_tuning
        tasks_from: restore

---
# What `widebench fleet` runs. On its own:
#   ansible-playbook -i inventory.yml sweep.yml -e '{"widebench_sweep": {"modes": "hctr2-*", "sizes": "4k"}}'
- name: Sweep every host
  hosts: all
  gather_facts: false  # that would need Python on the hosts
  roles:
    - widebench

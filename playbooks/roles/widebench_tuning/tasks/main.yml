---
- name: Record the settings and change them
  ansible.builtin.script:
    cmd: "tuning.sh {{ widebench_tuning_arguments | map('string') | map('quote') | join(' ') }}"
  become: true
  vars:
    widebench_tuning_arguments:
      - apply
      - "{{ widebench_tuning_root }}"
      - "{{ inventory_hostname | hash('sha256') }}"
      - "{{ widebench_tuning_seconds | int }}"
      - "{{ widebench_tuning_governor | default('', true) }}"
      - "{{ '' if widebench_tuning_turbo in ['', none] else widebench_tuning_turbo | bool | int }}"
      - "{{ '' if widebench_tuning_perf_event_paranoid in ['', none] else widebench_tuning_perf_event_paranoid }}"
  changed_when: true
  timeout: 300

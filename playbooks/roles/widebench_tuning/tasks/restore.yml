---
- name: Put back the recorded settings
  ansible.builtin.script:
    cmd: "tuning.sh restore {{ widebench_tuning_root | quote }} {{ inventory_hostname | hash('sha256') }}"
  become: true
  changed_when: true
  timeout: 300

---
# Copy this file and put in your own machines. Run files and tables show their names, never their addresses.
all:
  hosts:
    board:
      ansible_host: board.example
      ansible_user: pi
      widebench_target: cortex-a7
      widebench_deadline: 7200
    desktop:
      ansible_host: desktop.example
      widebench_target: [raptor-cove, gracemont]
    graviton:
      ansible_host: graviton.example
      ansible_user: ec2-user
      widebench_target: graviton3

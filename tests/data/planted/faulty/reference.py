class XorKey:
    def __init__(self, key, suite):
        self.table = bytes(byte ^ key[0] for byte in range(256))

    def encrypt(self, tweak, data):
        return data.translate(self.table)

    decrypt = encrypt

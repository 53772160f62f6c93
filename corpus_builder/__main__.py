from corpus_builder.commands import start

if __name__ == "__main__":
    start()

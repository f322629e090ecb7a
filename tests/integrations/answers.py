QUESTION = "How much leave do I get?"
PASSAGES = [
    "The car park opens at seven.",
    "Full-time staff receive 25 days of paid leave each year.",
]
SOUND = "Full-time staff get 25 days of paid leave [2]."
FAULTY = "Full-time staff get 25 days of paid leave [3]."

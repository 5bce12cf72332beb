"""The works that a methods paragraph may cite."""

WORKS = {
    "benjamini": (
        "Benjamini and Hochberg, 1995",
        "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: "
        "a practical and powerful "
        "approach to multiple testing. Journal of the Royal Statistical Society, Series B, 57(1), 289-300.",
    ),
    "cameron": (
        "Cameron et al., 2011",
        "Cameron, A. C., Gelbach, J. B. and Miller, D. L. (2011). Robust inference with multiway clustering. "
        "Journal of Business and Economic Statistics, 29(2), 238-249.",
    ),
    "card": (
        "Card et al., 2020",
        "Card, D., Henderson, P., Khandelwal, U., Jia, R., Mahowald, K. and Jurafsky, D. (2020). "
        "With little power comes great responsibility. Proceedings of EMNLP, 9263-9274.",
    ),
    "dawid": (
        "Dawid and Skene, 1979",
        "Dawid, A. P. and Skene, A. M. (1979). "
        "Maximum likelihood estimation of observer error-rates using the "
        "EM algorithm. Applied Statistics, 28(1), 20-28.",
    ),
    "dror": (
        "Dror et al., 2018",
        "Dror, R., Baumer, G., Shlomov, S. and Reichart, R. (2018). The hitchhiker's guide to testing "
        "statistical significance in natural language processing. Proceedings of ACL, 1383-1392.",
    ),
    "dunn": (
        "Dunn, 1961",
        "Dunn, O. J. (1961). Multiple comparisons among means. "
        "Journal of the American Statistical Association, 56(293), 52-64.",
    ),
    "holm": (
        "Holm, 1979",
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
        "Scandinavian Journal of Statistics, 6(2), 65-70.",
    ),
    "hovy": (
        "Hovy et al., 2013",
        "Hovy, D., Berg-Kirkpatrick, T., Vaswani, A. and Hovy, E. (2013). Learning whom to trust with MACE. "
        "Proceedings of NAACL-HLT, 1120-1130.",
    ),
    "ivey": (
        "Ivey et al., 2025",
        "Ivey, J., Gauch, S. and Jurgens, D. (2025). NUTMEG: separating signal from noise in annotator "
        "disagreement. Proceedings of EMNLP, 2874-2887.",
    ),
    "krippendorff": (
        "Krippendorff, 2004",
        "Krippendorff, K. (2004). Content Analysis: An Introduction to Its Methodology, "
        "second edition. Sage.",
    ),
    "paun": (
        "Paun et al., 2018",
        "Paun, S., Carpenter, B., Chamberlain, J., Hovy, D., Kruschwitz, U. and Poesio, M. (2018). Comparing "
        "Bayesian models of annotation. Transactions of the Association for Computational Linguistics, 6, "
        "571-585.",
    ),
}


class Citations:
    def __init__(self) -> None:
        self.used: set[str] = set()

    def __call__(self, *works: str) -> str:
        self.used.update(works)
        return f"({'; '.join(WORKS[work][0] for work in works)})"

    def references(self) -> list[str]:
        return sorted(WORKS[work][1] for work in self.used)

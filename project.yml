title: "spacy-qgen: factually consistent and commonsense question generators"
description: >-
  Trains and evaluates the generators of "Open-World Factually Consistent Question Generation".
  docs/research/training.md is the manual, and docs/research/commonsense.md that of the commonsense model.

vars:
  config: "configs/cpu.cfg"
  strategy: "rare_word"
  device: "cpu"  # or cuda
  train_pairs: 2400
  dev_pairs: 200
  max_chars: 600  # of a training passage
  eli5_test_pairs: 610
  test_pairs: 150  # of each other test set
  jobs: 2  # runs of `compare` or `commonsense_study` that go side by side on a CPU
  name: "qgen_eli5"
  version: "0.1.0"
  commonsense_config: "configs/commonsense-cpu.cfg"
  commonsense_corpus: "both"  # or cosmos_qa, or mcscript
  cosmos_qa_pairs: 1500
  mcscript_pairs: 500
  commonsense_test_pairs: 300  # of each set
  comet_steps: 200  # of 48 ATOMIC triples
  atomic_pairs: 9600
  ablation_steps: 160  # of each ablation, and of the full model beside them
  ablation_model: "google/flan-t5-small"  # their decoder and strong reader

directories: ["packages"]

# `spacy project assets` knows only MD5, and exits with 0 after a failure, so the `assets` command fetches
# these. A file's folder names its set, and `group` the workflows that use it, if they are not `all` and
# `compare`. `fallbacks` are tried after `url`, and a file that is put at `dest` by hand is accepted. A workflow
# goes on without a `test_set`, and without a set that has no `url`. `mirror` is the file that stands in for an
# asset under SPACY_QGEN_MIRROR.
assets:
  - dest: "assets/data/eli5_train/eli5-category-train.json.gz"
    description: "ELI5-Category (Gao, Zhou and Qiu 2021). Its four parts are pooled and split by question"
    url: "https://jingshensn2.github.io/eli5c/datasets/eli5-category-train.json.gz"
    sha256: "9bfbed0d20608978fde8889f6383bfb695af575c81c3a3b2ec87c644928c725b"
    megabytes: 62
  - dest: "assets/data/eli5_train/eli5-category-validation-1.json.gz"
    url: "https://jingshensn2.github.io/eli5c/datasets/eli5-category-validation-1.json.gz"
    sha256: "4b29d4c6eae0d474b629d1e3a825a2543491afec08da0fb0bb06cd573ce718cf"
    megabytes: 5
  - dest: "assets/data/eli5_train/eli5-category-test.json.gz"
    url: "https://jingshensn2.github.io/eli5c/datasets/eli5-category-test.json.gz"
    sha256: "a2f30aa666e1570adc34315de286a67a20eaede4ba82a040521a8571c05d4d7b"
    megabytes: 4
    mirror:
      path: "eli5_category/eli5-category-test.json.gz"
      sha256: "a2f30aa666e1570adc34315de286a67a20eaede4ba82a040521a8571c05d4d7b"
  - dest: "assets/data/eli5_train/eli5-category-validation-2.json.gz"
    url: "https://jingshensn2.github.io/eli5c/datasets/eli5-category-validation-2.json.gz"
    sha256: "309b7d49de11494c7c7179980f710cbcb5c9a6ebed6f0a30fe2e02dca4f10009"
    megabytes: 2
    mirror:
      path: "eli5_category/eli5-category-validation-2.json.gz"
      sha256: "309b7d49de11494c7c7179980f710cbcb5c9a6ebed6f0a30fe2e02dca4f10009"
  - dest: "assets/data/eli5/eli5-dev-kilt.jsonl"
    test_set: true
    description: "ELI5 (Fan et al. 2019) in KILT's format. The mirror has the ALCE sample (Gao et al. 2023)"
    url: "https://dl.fbaipublicfiles.com/KILT/eli5-dev-kilt.jsonl"
    fallbacks:
      - "http://dl.fbaipublicfiles.com/KILT/eli5-dev-kilt.jsonl"
    sha256: "10387a08e3277d3e5722305cef8e739279c83de0218e7b3db76b301949822303"
    megabytes: 14
    mirror:
      path: "eli5_alce/eli5.json.gz"
      sha256: "e50952ae7deda073b981021a0c30c1063f4f766242cd8ba5250e3bc372da0486"
  - dest: "assets/data/ms_marco/dev_v2.1.json.gz"
    test_set: true
    description: "MS MARCO (Bajaj et al. 2016), non-commercial. The mirror has 200 rows"
    url: "https://msmarco.z22.web.core.windows.net/msmarco/dev_v2.1.json.gz"
    fallbacks:
      - "https://msmarco.blob.core.windows.net/msmarco/dev_v2.1.json.gz"
    sha256: "5b3c9c20d1808ee199a930941b0d96f79e397e9234f77a1496890b138df7cb3c"
    megabytes: 138
    mirror:
      path: "ms_marco/ms_marco_sample.json.gz"
      sha256: "ea8dcf570335e008416be41c82c985aa44bf903e711171a238b749966bde5b72"
      options: ["--no-question-mark"]  # the paper's filter would leave one row
  - dest: "assets/data/natural_questions/nq-train-00.jsonl.gz"
    test_set: true
    description: "Natural Questions (Kwiatkowski et al. 2019). The mirror has QED's part (Lamm et al. 2020)"
    url: "https://storage.googleapis.com/natural_questions/v1.0/train/nq-train-00.jsonl.gz"
    sha256: "fb63ed2a5af2921898d566a4e8e514ed17bd079735f5a37f9b0c5e83ce087106"
    megabytes: 800
    mirror:
      path: "natural_questions/qed-dev.jsonlines.gz"
      sha256: "6f178866a6e352621ab93bb679108ee523b22c7d20812b562baab8529cf110fb"
  - dest: "assets/data/sciq/SciQ.zip"
    test_set: true
    description: "SciQ (Welbl, Liu and Gardner 2017), non-commercial. The mirror has its test split"
    url: "https://ai2-public-datasets.s3.amazonaws.com/sciq/SciQ.zip"
    fallbacks:
      - "https://s3-us-west-2.amazonaws.com/ai2-website/data/SciQ.zip"
    sha256: "7f3312f6ac6b09970b32942d106a8c44ec0dad46a0369f17d635aff8e348a87c"
    megabytes: 3
    mirror:
      path: "sciq/test.csv.gz"
      sha256: "c4c0626cfd6202cdb82c21dcc334762c2597e786f0af6128bd258661be6dbc5a"
  - dest: "assets/data/eli5_economics/haluquestqa_human.jsonl.gz"
    test_set: true
    description: "Mirror only: ELI5's economics questions in HaluQuestQA (UKP Lab 2024), for AskEconomics"
    mirror:
      path: "eli5_domains/haluquestqa_human.jsonl.gz"
      sha256: "47c6078930a31dbe5fe3994f6f7b0c8e827b5a1b6ebcdee01dc792c66081ac62"
  - dest: "assets/data/eli5_law/haluquestqa_human.jsonl.gz"
    test_set: true
    description: "Mirror only: its law questions, for AskLegal"
    mirror:
      path: "eli5_domains/haluquestqa_human.jsonl.gz"
      sha256: "47c6078930a31dbe5fe3994f6f7b0c8e827b5a1b6ebcdee01dc792c66081ac62"
  - dest: "assets/data/cosmos_qa_train/train.csv"
    group: ["deep", "commonsense"]
    description: "Cosmos QA (Huang et al. 2019). The mirror has its items in Natural Instructions (Mishra et al. 2022)"
    url: "https://github.com/wilburOne/cosmosqa/raw/master/data/train.csv"
    fallbacks:
      - "https://raw.githubusercontent.com/wilburOne/cosmosqa/master/data/train.csv"
    sha256: "d8d5ca1f9f6534b6530550718591af89372d976a8fc419360fab4158dee4d0b2"
    megabytes: 17
    mirror:
      path: "cosmos_qa/train_subset.jsonl.gz"
      sha256: "4dfe7bfa069dc2806979e5dd4201269c393171e685372b7d871a61f499e7d0b2"
  - dest: "assets/data/cosmos_qa/valid.csv"
    test_set: true
    group: "commonsense"
    url: "https://github.com/wilburOne/cosmosqa/raw/master/data/valid.csv"
    fallbacks:
      - "https://raw.githubusercontent.com/wilburOne/cosmosqa/master/data/valid.csv"
    sha256: "a6a94fc1463ca82bb10f98ef68ed535405e6f5c36e044ff8e136b5c19dea63f3"
    megabytes: 2
    mirror:
      path: "cosmos_qa/valid.csv.gz"
      sha256: "0feb4ad04f977f9b95fae547926a78ed2a76ba8c2df4626e27cf99fd96c46699"
  - dest: "assets/data/mcscript_train/train-data.xml"
    group: ["deep", "commonsense"]
    description: "By hand: MCScript 1.0 (Ostermann et al. 2018), for the paper's 2.0. It states no licence"
    sha256: "be47370dd6be453a207591ecd690f67c2ae09b0cd7700f27bd5d6b2cae64b4ab"
    mirror:
      path: "mcscript/train-data.xml.gz"
      sha256: "710bc0177d4350c35829c3f1400a916ed707cfdfe5db152dfaa253f1a4473ca8"
  - dest: "assets/data/mcscript/test-data.xml"
    test_set: true
    group: "commonsense"
    sha256: "4b06528f85ed5883c80b2bd5ed88a38778aaa37923fe59bca1b1608f5934809d"
    mirror:
      path: "mcscript/test-data.xml.gz"
      sha256: "72cc6b1b7d5a81c4f2f64060f8055891acb4084bc73a602581126d3485583bec"
  - dest: "assets/data/conceptnet/train100k.txt.gz"
    group: "commonsense"
    description: "ConceptNet (Speer and Havasi 2012) as the tuples of Li et al. 2016"
    url: "https://home.ttic.edu/~kgimpel/comsense_resources/train100k.txt.gz"
    fallbacks:
      - "https://ttic.uchicago.edu/~kgimpel/comsense_resources/train100k.txt.gz"
    sha256: "a44a27fc0c6f5d4a426a935cdb6c02c101efba69f34346b0b627ee7c7d17a64e"
    megabytes: 1
    mirror:
      path: "conceptnet/train100k.txt.gz"
      sha256: "a44a27fc0c6f5d4a426a935cdb6c02c101efba69f34346b0b627ee7c7d17a64e"
  - dest: "assets/data/atomic/atomic_data.tgz"
    group: "commonsense"
    description: "ATOMIC (Sap et al. 2019). The mirror has a part of it, from the split of Malaviya et al. 2020"
    url: "https://storage.googleapis.com/ai2-mosaic/public/atomic/v1.0/atomic_data.tgz"
    fallbacks:
      - "https://maartensap.com/atomic/data/atomic_data.tgz"
      - "https://homes.cs.washington.edu/~msap/atomic/data/atomic_data.tgz"
    sha256: "f22779944e6613044d530875dd9592a333be2e3cb83d25493b36bba7c59b2ba9"
    megabytes: 19
    mirror:
      path: "atomic/valid.preprocessed.txt.gz"
      sha256: "ce061ed4095b89667deab88682cae0682469f8aff2c22783fdcf3147126ca4cd"
  - dest: "assets/data/squad_train/train-v1.1.json"
    group: "ranker"
    description: "SQuAD 1.1 (Rajpurkar et al. 2016). The mirror has 44 of its articles, the test split of Du et al. 2017"
    url: "https://rajpurkar.github.io/SQuAD-explorer/dataset/train-v1.1.json"
    fallbacks:
      - "https://raw.githubusercontent.com/rajpurkar/SQuAD-explorer/master/dataset/train-v1.1.json"
    sha256: "3527663986b8295af4f7fcdff1ba1ff3f72d07d61a20f487cb238a6ef92fd955"
    megabytes: 30
    mirror:
      path: "squad/du-test-v1.1.json.gz"
      sha256: "99d2b5e37b89013ea785ede2a07ca1cc9aa02e17c3e54e0c552f52e73fe40501"

workflows:
  ranker: ["ranker_assets", "ranker_train"]
  adapter: ["adapter_examples", "adapter_first", "adapter_second", "adapter_third"]
  all: ["assets", "prepare", "train", "evaluate", "package"]
  compare: ["assets", "prepare", "compare_runs", "compare_report"]
  smoke: ["smoke_prepare", "smoke_train", "smoke_evaluate", "smoke_package"]
  deep: ["deep_assets", "deep_prepare", "deep_train"]
  commonsense: ["commonsense_assets", "commonsense_prepare", "comet", "commonsense_train", "commonsense_evaluate"]
  commonsense_study: ["commonsense_study_runs", "commonsense_study_report"]
  commonsense_smoke: ["commonsense_smoke_prepare", "commonsense_smoke_train", "commonsense_smoke_evaluate"]

commands:
  - name: "assets"
    help: "Download and verify the data sets, or take them from the folder that SPACY_QGEN_MIRROR names"
    script: ["python -m scripts.fetch_assets"]
    outputs: ["assets/data/sources.json"]
    no_skip: true

  - name: "prepare"
    help: "Filter the sets, split ELI5 by question, and mark the entities"
    script:
      - >-
        python -m scripts.prepare_corpora --train-pairs ${vars.train_pairs} --dev-pairs ${vars.dev_pairs}
        --max-chars ${vars.max_chars} --eli5-test-pairs ${vars.eli5_test_pairs} --test-pairs ${vars.test_pairs}
    deps: ["assets/data/sources.json", "scripts/prepare_corpora.py"]
    outputs: ["corpus/eli5", "corpus/test"]

  - name: "train"
    help: "Train one strategy. A killed run resumes from its last checkpoint"
    script:
      - >-
        python -m spacy train ${vars.config} --output training/all --paths.corpus corpus/eli5
        --vars.strategy ${vars.strategy} --vars.device ${vars.device}
    deps: ["${vars.config}", "corpus/eli5"]
    outputs: ["training/all/model-best"]

  - name: "evaluate"
    help: "Score the first beam and multi-generation on every test set"
    script:
      - >-
        python -m spacy qgen evaluate corpus/test --pipeline training/all/model-best --decoding top
        --decoding multi --device ${vars.device} --output training/all/scores.json
    deps: ["training/all/model-best", "corpus/test"]
    outputs: ["training/all/scores.json"]

  - name: "package"
    help: "Build a wheel of the best checkpoint"
    script:
      - >-
        python -m spacy package training/all/model-best packages --name ${vars.name}
        --version ${vars.version} --build wheel --force
    deps: ["training/all/model-best"]
    outputs: ["packages/en_${vars.name}-${vars.version}/dist"]

  - name: "compare_runs"
    help: "Train and score every strategy, and score untuned Flan-T5. Finished runs are not repeated"
    script:
      - >-
        python -m scripts.compare_runs ${vars.config} --best ${vars.strategy} --device ${vars.device}
        --jobs ${vars.jobs}
    deps: ["${vars.config}", "corpus/eli5", "corpus/test"]
    outputs: ["training/compare/model-best"]
    no_skip: true

  - name: "compare_report"
    help: "Put the finished runs and the paper's figures into one table and a plot"
    script: ["python -m scripts.compare_report"]
    deps: ["assets/paper.csv"]
    outputs: ["training/compare/results.md", "training/compare/results.png"]
    no_skip: true

  - name: "smoke_prepare"
    help: "Split the small sample in assets/, and mark its entities"
    script: ["python -m spacy qgen prepare assets/sample.jsonl --dev 2 --test 6 --output corpus/smoke"]
    deps: ["assets/sample.jsonl"]
    outputs: ["corpus/smoke"]

  - name: "smoke_train"
    help: "Train for a few steps"
    script:
      - >-
        python -m spacy train configs/cpu.cfg --output training/smoke --paths.corpus corpus/smoke
        --vars.strategy ${vars.strategy} --vars.device ${vars.device} --training.max_steps 4
        --training.eval_frequency 4 --training.optimizer.learn_rate.warmup_steps 1
    deps: ["configs/cpu.cfg", "corpus/smoke"]
    outputs: ["training/smoke/model-best"]

  - name: "smoke_evaluate"
    help: "Score the sample's test pairs with every metric"
    script:
      - >-
        python -m spacy qgen evaluate corpus/smoke/test.jsonl --pipeline training/smoke/model-best
        --decoding top --decoding multi --device ${vars.device} --output training/smoke/scores.json
    deps: ["training/smoke/model-best", "corpus/smoke"]
    outputs: ["training/smoke/scores.json"]

  - name: "smoke_package"
    help: "Build a wheel of it"
    script:
      - >-
        python -m spacy package training/smoke/model-best packages --name qgen_smoke --version ${vars.version}
        --build wheel --force
    deps: ["training/smoke/model-best"]
    outputs: ["packages/en_qgen_smoke-${vars.version}/dist"]

  - name: "ranker_assets"
    help: "Download and verify SQuAD's training set, or take it from SPACY_QGEN_MIRROR"
    script: ["python -m scripts.fetch_assets ranker"]
    outputs: ["assets/data/ranker_sources.json"]
    no_skip: true

  - name: "ranker_train"
    help: "Train the target ranker, in place of the one in this clone. Needs en_core_web_sm"
    script: ["python -m scripts.train_ranker spacy_qgen/plan/targets/data/ranker.json.gz"]
    deps: ["assets/data/ranker_sources.json", "scripts/train_ranker.py", "spacy_qgen/plan/targets/features.py"]
    outputs: ["spacy_qgen/plan/targets/data/ranker.json.gz"]

  - name: "adapter_examples"
    help: "Make the small writer's training examples from the data under SPACY_QGEN_MIRROR"
    script:
      - "python -m scripts.adapter_examples 1 training/adapter/first.jsonl"
      - "python -m scripts.adapter_examples 2 training/adapter/second.jsonl"
      - "python -m scripts.adapter_examples 3 training/adapter/third.jsonl"
    deps:
      - "assets/written_questions.jsonl.gz"
      - "assets/judged_questions.jsonl.gz"
      - "assets/mended_questions.jsonl.gz"
      - "scripts/adapter_examples.py"
      - "scripts/adapter_sources.py"
    outputs: ["training/adapter/first.jsonl", "training/adapter/second.jsonl", "training/adapter/third.jsonl"]

  - name: "adapter_first"
    help: "Train its adapter to ask. A run stops after 50 minutes, and the next goes on"
    script:
      - >-
        python -m scripts.train_adapter training/adapter/first.jsonl training/adapter/first.safetensors
        --device ${vars.device}
    deps: ["training/adapter/first.jsonl"]
    no_skip: true

  - name: "adapter_second"
    help: "Train it to keep to a sentence's words, and to judge"
    script:
      - >-
        python -m scripts.train_adapter training/adapter/second.jsonl training/adapter/second.safetensors
        --start training/adapter/first.safetensors --device ${vars.device}
    deps: ["training/adapter/second.jsonl", "training/adapter/first.safetensors"]
    no_skip: true

  - name: "adapter_third"
    help: "Train it on its own mended drafts, and put it in place of the one in this clone"
    script:
      - >-
        python -m scripts.train_adapter training/adapter/third.jsonl
        spacy_qgen/models/seq2seq/data/adapter.safetensors --start training/adapter/second.safetensors
        --halfway --device ${vars.device}
    deps: ["training/adapter/third.jsonl", "training/adapter/second.safetensors"]
    no_skip: true

  - name: "commonsense_assets"
    help: "Download and verify the commonsense model's data, or take it from SPACY_QGEN_MIRROR"
    script: ["python -m scripts.fetch_assets commonsense"]
    outputs: ["assets/data/commonsense_sources.json"]
    no_skip: true

  - name: "commonsense_prepare"
    help: "Index ConceptNet, and prepare ATOMIC, Cosmos QA and MCScript"
    script:
      - >-
        python -m scripts.prepare_commonsense --cosmos-qa-pairs ${vars.cosmos_qa_pairs}
        --mcscript-pairs ${vars.mcscript_pairs} --atomic-pairs ${vars.atomic_pairs} --dev-pairs 100
        --test-pairs ${vars.commonsense_test_pairs}
    deps: ["assets/data/commonsense_sources.json", "scripts/prepare_commonsense.py"]
    outputs: ["corpus/commonsense"]

  - name: "deep_assets"
    help: "Download and verify the training pairs alone, or take them from SPACY_QGEN_MIRROR"
    script: ["python -m scripts.fetch_assets deep"]
    outputs: ["assets/data/deep_sources.json"]
    no_skip: true

  - name: "deep_prepare"
    help: "Prepare the training pairs of Cosmos QA and MCScript"
    script:
      - >-
        python -m scripts.prepare_commonsense --group deep --cosmos-qa-pairs ${vars.cosmos_qa_pairs}
        --mcscript-pairs ${vars.mcscript_pairs} --dev-pairs 100
    deps: ["assets/data/deep_sources.json", "scripts/prepare_commonsense.py"]
    outputs: ["corpus/commonsense/${vars.commonsense_corpus}"]

  - name: "deep_train"
    help: "Train the commonsense model without knowledge and discriminator. A killed run resumes"
    script:
      # The whole spread gives an answer more different drafts, at the same ROUGE-L on the dev pairs.
      - >-
        python -m spacy train configs/commonsense-cpu.cfg --output training/deep
        --paths.corpus corpus/commonsense/${vars.commonsense_corpus} --vars.device ${vars.device}
        --components.qgen.model.spread 1.0
    deps: ["configs/commonsense-cpu.cfg", "corpus/commonsense/${vars.commonsense_corpus}"]
    outputs: ["training/deep/model-best"]

  - name: "comet"
    help: "Train a small COMET on ATOMIC"
    script:
      - >-
        python -m spacy train configs/cpu.cfg --output training/comet --paths.corpus corpus/commonsense/atomic
        --vars.strategy none --vars.device ${vars.device} --components.qgen.model.template {context}
        --training.max_steps ${vars.comet_steps} --training.batcher.size 48 --training.accumulate_gradient 1
    deps: ["configs/cpu.cfg", "corpus/commonsense/atomic"]
    outputs: ["training/comet/model-best"]

  - name: "commonsense_train"
    help: "Cache the frozen features, and train every part. A killed run resumes from its last checkpoint"
    script:
      - >-
        python -m spacy train ${vars.commonsense_config} --output training/commonsense
        --paths.corpus corpus/commonsense/${vars.commonsense_corpus} --vars.device ${vars.device}
        --vars.knowledge true --vars.adversarial true
    deps: ["${vars.commonsense_config}", "corpus/commonsense", "training/comet/model-best"]
    outputs: ["training/commonsense/model-best"]

  - name: "commonsense_evaluate"
    help: "Score three drafts for each test pair, and train the QA models of QAE and R-QAE"
    script:
      - >-
        python -m spacy qgen evaluate corpus/commonsense/test --pipeline training/commonsense/model-best
        --decoding top --per-pair 3 --qae corpus/commonsense/both/qae.jsonl --quick --device ${vars.device}
        --output training/commonsense/scores.json
    deps: ["training/commonsense/model-best", "corpus/commonsense"]
    outputs: ["training/commonsense/scores.json"]

  - name: "commonsense_study_runs"
    help: "After `commonsense`: train and score its baselines and ablations. Finished runs are not repeated"
    script:
      - >-
        python -m scripts.study_runs ${vars.commonsense_config} --corpus ${vars.commonsense_corpus}
        --ablation-steps ${vars.ablation_steps} --ablation-model ${vars.ablation_model} --device ${vars.device}
        --jobs ${vars.jobs}
    deps: ["${vars.commonsense_config}", "corpus/commonsense", "training/commonsense/model-best"]
    no_skip: true

  - name: "commonsense_study_report"
    help: "Put the finished runs into tables"
    script: ["python -m scripts.study_report"]
    outputs: ["training/commonsense_study/results.md"]
    no_skip: true

  - name: "commonsense_smoke_prepare"
    help: "Index and split the small samples in assets/"
    script:
      - >-
        python -m spacy qgen prepare assets/concepts.tsv --dataset conceptnet
        --output corpus/commonsense_smoke/conceptnet.sqlite
      - python -m spacy qgen prepare assets/stories.jsonl --dev 1 --test 2 --output corpus/commonsense_smoke/stories
    deps: ["assets/concepts.tsv", "assets/stories.jsonl"]
    outputs: ["corpus/commonsense_smoke"]

  - name: "commonsense_smoke_train"
    help: "Train every part for a few steps, with untuned Flan-T5-small as decoder, strong reader and COMET"
    script:
      - >-
        python -m spacy train configs/commonsense-cpu.cfg --output training/commonsense_smoke
        --paths.corpus corpus/commonsense_smoke/stories --paths.conceptnet corpus/commonsense_smoke/conceptnet.sqlite
        --paths.comet google/flan-t5-small --vars.decoder google/flan-t5-small
        --vars.strong_reader google/flan-t5-small --vars.device ${vars.device} --training.max_steps 4
        --training.eval_frequency 4 --training.optimizer.learn_rate.warmup_steps 1
        --vars.knowledge true --vars.adversarial true --components.qgen.model.adversarial_after 3
        --components.qgen.entailment auto
    deps: ["configs/commonsense-cpu.cfg", "corpus/commonsense_smoke"]
    outputs: ["training/commonsense_smoke/model-best"]

  - name: "commonsense_smoke_evaluate"
    help: "Score the sample's test pairs, with QAE and R-QAE"
    script:
      - >-
        python -m spacy qgen evaluate corpus/commonsense_smoke/stories/test.jsonl
        --pipeline training/commonsense_smoke/model-best --per-pair 3 --quick --device ${vars.device}
        --qae corpus/commonsense_smoke/stories/train.jsonl --output training/commonsense_smoke/scores.json
    deps: ["training/commonsense_smoke/model-best", "corpus/commonsense_smoke"]
    outputs: ["training/commonsense_smoke/scores.json"]

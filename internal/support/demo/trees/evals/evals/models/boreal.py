"""Scores choices with a Boreal checkpoint."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from evals.models.registry import register


@register("boreal")
class Boreal:
    context_length = 8192

    def __init__(self, path, device="cuda", dtype=torch.bfloat16):
        self.device = torch.device(device)
        self.tokenizer = AutoTokenizer.from_pretrained(path)
        self.tokenizer.padding_side = "left"
        self.model = AutoModelForCausalLM.from_pretrained(path, torch_dtype=dtype)
        self.model.to(self.device).eval()

    def encode(self, prompt, choice):
        """Cuts the prompt from the left, and never the choice."""
        choice_ids = self.tokenizer.encode(choice, add_special_tokens=False)
        room = self.context_length - len(choice_ids)
        if room <= 0:
            raise ValueError(f"the choice has {len(choice_ids)} tokens, which leaves no room")
        prompt_ids = self.tokenizer.encode(prompt)[-room:]
        return prompt_ids + choice_ids, len(choice_ids)

    def pad(self, rows):
        width = max(len(row) for row in rows)
        filler = self.tokenizer.pad_token_id
        ids = [[filler] * (width - len(row)) + row for row in rows]
        mask = [[0] * (width - len(row)) + [1] * len(row) for row in rows]
        return torch.tensor(ids, device=self.device), torch.tensor(mask, device=self.device)

    @torch.inference_mode()
    def log_likelihoods(self, prompts, choice):
        encoded = [self.encode(prompt, choice) for prompt in prompts]
        ids, mask = self.pad([row for row, _ in encoded])
        logits = self.model(input_ids=ids, attention_mask=mask).logits
        log_probs = torch.log_softmax(logits[:, :-1].float(), dim=-1)
        picked = log_probs.gather(-1, ids[:, 1:, None]).squeeze(-1)
        return [picked[row, -length:].sum().item() for row, (_, length) in enumerate(encoded)]

    def choose(self, prompts, choices):
        by_choice = [self.log_likelihoods(prompts, " " + choice) for choice in choices]
        best = torch.tensor(by_choice).argmax(dim=0)
        return [choices[index] for index in best.tolist()]

    @torch.inference_mode()
    def generate(self, prompts, stop, limit=256):
        ids, mask = self.pad([self.tokenizer.encode(prompt) for prompt in prompts])
        output = self.model.generate(
            input_ids=ids,
            attention_mask=mask,
            max_new_tokens=limit,
            do_sample=False,
        )
        texts = self.tokenizer.batch_decode(output[:, ids.shape[1] :], skip_special_tokens=True)
        return [text.split(stop)[0] for text in texts]

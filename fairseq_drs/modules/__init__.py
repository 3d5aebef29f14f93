"""Parts of networks: embedders, the char-CNN and the attentive LSTM."""
